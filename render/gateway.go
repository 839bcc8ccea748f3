package render

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"strconv"
	"sync"
	"time"
)

// A gateway is the SOCKS5 proxy (RFC 1928) that all of one tab's connections go through. It sees what
// interception cannot, such as WebSockets and preconnects, and it lets the caller's own dialler
// choose and check each address. TLS passes through untouched.
type gateway struct {
	listener net.Listener
	dial     func(ctx context.Context, address string) (net.Conn, error)
	stop     context.CancelFunc
	wg       sync.WaitGroup
}

// acceptPause keeps the gateway from spinning while the process is out of files.
const acceptPause = 50 * time.Millisecond

const (
	socksVersion = 5
	socksConnect = 1
	socksDone    = 0
	socksRefused = 5
	socksIPv4    = 1
	socksName    = 3
	socksIPv6    = 4
)

func openGateway(ctx context.Context, dial func(context.Context, string) (net.Conn, error)) (*gateway, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("listening on loopback for Chrome: %w", err)
	}
	ctx, stop := context.WithCancel(ctx)
	g := &gateway{listener: listener, dial: dial, stop: stop}
	g.wg.Go(func() {
		for {
			client, err := listener.Accept()
			if errors.Is(err, net.ErrClosed) {
				return
			}
			if err != nil {
				time.Sleep(acceptPause)
				continue
			}
			g.wg.Go(func() { g.serve(ctx, client) })
		}
	})
	return g, nil
}

func (g *gateway) url() string { return "socks5://" + g.listener.Addr().String() }

func (g *gateway) close() {
	_ = g.listener.Close()
	g.stop()
	g.wg.Wait()
}

// serve relays one connection. Errors need no report: either end sees its connection close.
func (g *gateway) serve(ctx context.Context, client net.Conn) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	context.AfterFunc(ctx, func() { _ = client.Close() })
	address, err := readConnect(client)
	if err != nil {
		return
	}
	reply := []byte{socksVersion, socksDone, 0, socksIPv4, 0, 0, 0, 0, 0, 0}
	server, err := g.dial(ctx, address)
	if err != nil {
		reply[1] = socksRefused
		_, _ = client.Write(reply)
		return
	}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	if _, err := client.Write(reply); err != nil {
		return
	}
	g.wg.Go(func() {
		relay(server, client)
		hangUp()
	})
	relay(client, server)
}

// relay copies through a buffer. Splicing, which io.Copy would choose, keeps two more files open for
// each direction of every idle connection.
func relay(to io.Writer, from io.Reader) {
	_, _ = io.Copy(struct{ io.Writer }{to}, struct{ io.Reader }{from})
}

// readConnect takes a client through the greeting, and returns the "host:port" that it asks for.
func readConnect(client io.ReadWriter) (string, error) {
	var err error
	read := func(n int) []byte {
		data := make([]byte, n)
		if err == nil {
			_, err = io.ReadFull(client, data)
		}
		return data
	}
	greeting := read(2)
	read(int(greeting[1]))
	if err != nil || greeting[0] != socksVersion {
		return "", errors.Join(errors.New("no SOCKS5 greeting"), err)
	}
	_, err = client.Write([]byte{socksVersion, 0})

	request := read(4)
	var host string
	switch request[3] {
	case socksName:
		host = string(read(int(read(1)[0])))
	case socksIPv4:
		host = netip.AddrFrom4([4]byte(read(4))).String()
	case socksIPv6:
		host = netip.AddrFrom16([16]byte(read(16))).String()
	}
	port := binary.BigEndian.Uint16(read(2))
	if err != nil || request[1] != socksConnect || host == "" {
		return "", errors.Join(errors.New("no SOCKS5 connect request"), err)
	}
	return net.JoinHostPort(host, strconv.Itoa(int(port))), nil
}
