package rig

import (
	"context"
	"errors"
	"net"
	"os"
	"strconv"
	"sync/atomic"
)

var portsTried atomic.Int64

// freePorts returns ports below the range that the kernel hands out by itself,
// so that no connection takes one while its program is starting or stopped.
func freePorts(ctx context.Context, n int) ([]string, error) {
	const first, count = 20000, 12000
	var ports []string
	for range count {
		// Rigs in other processes start elsewhere in the range.
		port := strconv.Itoa(first + (os.Getpid()*50+int(portsTried.Add(1)))%count)
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(loopback, port))
		if err != nil {
			continue
		}
		if err := listener.Close(); err != nil {
			return nil, err
		}
		if ports = append(ports, port); len(ports) == n {
			return ports, nil
		}
	}
	return nil, errors.New("no port is free")
}
