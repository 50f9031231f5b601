package server

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"strconv"
	"strings"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.uber.org/zap"
)

// tolerantStream answers a malformed message with an error and reads on, and holds
// back the end of input until the requests before it have their replies.
type tolerantStream struct {
	jsonrpc2.Stream
	in         *bufio.Reader
	log        *zap.Logger
	mu         sync.Mutex
	unanswered int
	answered   chan struct{} // closed and replaced whenever none is left
}

func newTolerantStream(connection io.ReadWriteCloser, log *zap.Logger) *tolerantStream {
	return &tolerantStream{Stream: jsonrpc2.NewHeaderStream(connection), in: bufio.NewReader(connection), log: log, answered: make(chan struct{})}
}

// readFrame looks for the length anywhere in a line, since after a message with a
// bad header the next header follows that message's body with no line break.
func (s *tolerantStream) readFrame() ([]byte, error) {
	const header = "content-length:"
	length := -1
	for {
		line, err := s.in.ReadString('\n')
		if err != nil {
			return nil, err
		}
		line = strings.ToLower(strings.TrimSpace(line))
		if at := strings.LastIndex(line, header); at >= 0 {
			if length, err = strconv.Atoi(strings.TrimSpace(line[at+len(header):])); err != nil {
				length = -1
			}
		}
		if line == "" && length >= 0 {
			var frame bytes.Buffer
			_, err = io.CopyN(&frame, s.in, int64(length))
			return frame.Bytes(), err
		}
	}
}

func (s *tolerantStream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		frame, err := s.readFrame()
		if err != nil {
			s.awaitReplies()
			return nil, 0, err
		}
		message, err := jsonrpc2.DecodeMessage(frame)
		if err == nil {
			if _, isCall := message.(*jsonrpc2.Call); isCall {
				s.count(+1)
			}
			return message, int64(len(frame)), nil
		}
		if _, err := s.Stream.Write(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, err)); err != nil {
			return nil, 0, err
		}
	}
}

// ownMessage marks the context of the server's requests and notifications. The types in
// which jsonrpc2 hands over messages are private, so nothing else tells them from replies.
type ownMessage struct{}

func (s *tolerantStream) Write(ctx context.Context, message jsonrpc2.Message) (int64, error) {
	if ctx.Value(ownMessage{}) == nil {
		defer s.count(-1)
	}
	// The reply to a cancelled request must still be written.
	return s.Stream.Write(context.WithoutCancel(ctx), message)
}

func (s *tolerantStream) count(change int) (unanswered int, answered <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.unanswered += change; s.unanswered == 0 && change != 0 {
		close(s.answered)
		s.answered = make(chan struct{})
	}
	return s.unanswered, s.answered
}

// awaitReplies gives up after a while, since the client may be gone.
func (s *tolerantStream) awaitReplies() {
	const patience = 5 * time.Second
	if unanswered, answered := s.count(0); unanswered > 0 {
		select {
		case <-answered:
		case <-time.After(patience):
			s.log.Error("ending with requests unanswered")
		}
	}
}
