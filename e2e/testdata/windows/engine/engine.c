__declspec(dllimport) void ExitProcess(unsigned);
__declspec(dllimport) const char* GetCommandLineA(void);
__declspec(dllimport) int status(void);

// It exits with its libraries' status, plus the digit that ends its command line.
void start(void) {
  const char* last = GetCommandLineA();
  while (last[1]) last++;
  ExitProcess(status() + (*last >= '0' && *last <= '9' ? *last - '0' : 0));
}
