rules:
  - id: source-error
    phase: compile
    blame: project
    rank: general
    match: |
      (?P<file>\S+?):(?P<line>\d+):\d+: (?:fatal )?error: (?P<message>.*)
    except:
      file: ^/usr/(?:include|lib)
    cause: "the engine's source has an error at {{.file}}:{{.line}}: {{.message}}"
    fix: correct that line, or use a revision of the engine that builds
