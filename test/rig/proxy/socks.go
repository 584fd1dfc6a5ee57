package proxy

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"strconv"
)

// From RFC 1928.
const (
	socksVersion   = 5
	socksConnect   = 1
	socksIPv4      = 1
	socksName      = 3
	socksSucceeded = 0
	socksRefused   = 5
)

func serveSOCKS(ctx context.Context, listener net.Listener, dial Dial) {
	for {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			var server net.Conn
			address, err := socksTarget(client)
			if err == nil {
				server, err = dial(ctx, "tcp", address)
			}
			if err != nil {
				_, _ = client.Write(socksReply(socksRefused))
				_ = client.Close()
				return
			}
			join(client, server, socksReply(socksSucceeded))
		}()
	}
}

// socksTarget agrees on no authentication, and returns the name and port that the client asks for.
func socksTarget(client io.ReadWriter) (string, error) {
	var err error
	read := func(n int) []byte {
		b := make([]byte, n)
		if err == nil {
			_, err = io.ReadFull(client, b)
		}
		return b
	}
	read(int(read(2)[1]))
	if err == nil {
		_, err = client.Write([]byte{socksVersion, 0})
	}
	request := read(4)
	if request[1] != socksConnect || request[3] != socksName {
		return "", errors.Join(err, errors.New("only connections to a name are served"))
	}
	host := read(int(read(1)[0]))
	port := binary.BigEndian.Uint16(read(2))
	return net.JoinHostPort(string(host), strconv.Itoa(int(port))), err
}

func socksReply(status byte) []byte {
	return []byte{socksVersion, status, 0, socksIPv4, 0, 0, 0, 0, 0, 0}
}
