package fetch

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

const (
	maxEncodings = 4
	// zstdWindow is the most that HTTP allows (RFC 9659). A frame asks for its memory up front.
	zstdWindow = 8 << 20
)

// A decoder undoes a Content-Encoding. It reads nothing until it is read from, and repeats its last error.
type decoder struct {
	wire      *wireReader
	encodings []string
	out       io.Reader
	closers   []func()
	err       error
}

// newDecoder ignores names that it does not know, as browsers do: some servers put a charset there.
func newDecoder(wire *wireReader, header http.Header) *decoder {
	d := &decoder{wire: wire}
	for name := range strings.SplitSeq(strings.ToLower(strings.Join(header.Values("Content-Encoding"), ",")), ",") {
		switch name = strings.TrimSpace(name); name {
		case "gzip", "x-gzip", "deflate", "br", "zstd":
			d.encodings = append(d.encodings, name)
		}
	}
	return d
}

func (d *decoder) isIdentity() bool { return len(d.encodings) == 0 }

func (d *decoder) Read(p []byte) (n int, err error) {
	if d.err != nil {
		return 0, d.err
	}
	if d.out == nil {
		err = d.start()
	}
	if err == nil {
		n, err = d.out.Read(p)
	}
	switch {
	case err == nil:
	case d.wire.err != nil && !errors.Is(d.wire.err, io.EOF):
		d.err = d.wire.err
	case errors.Is(err, io.EOF), d.wire.count == 0:
		d.err = io.EOF
	default:
		d.err = &Fault{Kind: BadEncoding, Detail: fmt.Sprintf("the body is not valid %s: %v", strings.Join(d.encodings, ", "), err)}
	}
	return n, d.err
}

func (d *decoder) start() (err error) {
	if len(d.encodings) > maxEncodings {
		return errors.New("too many layers")
	}
	d.out = d.wire
	for _, name := range slices.Backward(d.encodings) {
		if d.out, err = d.layer(name, d.out); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) layer(name string, in io.Reader) (io.Reader, error) {
	switch name {
	case "br":
		return brotli.NewReader(in), nil
	case "zstd":
		z, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(zstdWindow), zstd.WithDecoderLowmem(true))
		if err != nil {
			return nil, err
		}
		d.closers = append(d.closers, z.Close)
		return z, nil
	case "deflate":
		return inflate(bufio.NewReader(in))
	default:
		z, err := gzip.NewReader(in)
		return gzipReader{z}, err
	}
}

// inflate reads both things that servers mean by deflate: a zlib stream, and a bare one.
func inflate(in *bufio.Reader) (io.Reader, error) {
	if h, err := in.Peek(2); err == nil && h[0]&0x0f == 8 && (int(h[0])<<8|int(h[1]))%31 == 0 {
		return zlib.NewReader(in)
	}
	return flate.NewReader(in), nil
}

// A gzipReader ignores stray bytes after the compressed data, as browsers do.
type gzipReader struct{ *gzip.Reader }

func (z gzipReader) Read(p []byte) (int, error) {
	z.Multistream(false)
	return z.Reader.Read(p)
}

func (d *decoder) close() {
	for _, release := range d.closers {
		release()
	}
}
