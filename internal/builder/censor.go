package builder

import "bytes"

// censor takes secrets out of a stream, wherever its writes happen to be cut.
type censor struct {
	secrets []string
	// held is an end that the next write may turn into a secret.
	held []byte
}

func (c *censor) pass(data []byte) []byte {
	if len(c.secrets) == 0 {
		return data
	}
	data = append(c.held, data...)
	for _, secret := range c.secrets {
		data = bytes.ReplaceAll(data, []byte(secret), []byte("***"))
	}
	keep := 0
	for _, secret := range c.secrets {
		for n := keep + 1; n < len(secret); n++ {
			if bytes.HasSuffix(data, []byte(secret[:n])) {
				keep = n
			}
		}
	}
	c.held = bytes.Clone(data[len(data)-keep:])
	return data[:len(data)-keep]
}
