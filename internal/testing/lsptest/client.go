// Package lsptest is a bare language client for tests and benchmarks. It frames
// messages itself, so that it can also send what no library would.
package lsptest

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Message is anything that the server sends.
type Message struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
	Result json.RawMessage `json:"result"`
	Error  *Failure        `json:"error"`
	// Arrived is when its last byte was read, before any parsing.
	Arrived time.Time `json:"-"`
}

// Failure is a reply's error.
type Failure struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (f *Failure) Error() string { return fmt.Sprintf("%s (%d)", f.Message, f.Code) }

// Object is a JSON object.
type Object = map[string]any

// Client answers each of the server's requests with null. It is safe for concurrent use.
type Client struct {
	out     io.Writer
	writing sync.Mutex

	mu      sync.Mutex
	changed *sync.Cond
	inbox   []Message
	lastID  int
	closed  bool
}

// New starts reading the server's output.
func New(in io.Reader, out io.Writer) *Client {
	c := &Client{out: out}
	c.changed = sync.NewCond(&c.mu)
	go c.read(bufio.NewReaderSize(in, 1<<16))
	return c
}

func (c *Client) read(in *bufio.Reader) {
	for {
		message, err := readMessage(in)
		if message.Method != "" && message.ID != nil {
			go c.write(Object{"id": message.ID, "result": nil})
		}
		c.mu.Lock()
		c.inbox, c.closed = append(c.inbox, message), err != nil
		c.mu.Unlock()
		if c.changed.Broadcast(); err != nil {
			return
		}
	}
}

func readMessage(in *bufio.Reader) (message Message, err error) {
	length := 0
	for line := ""; line != "\r\n"; {
		if line, err = in.ReadString('\n'); err != nil {
			return message, err
		}
		if value, ok := strings.CutPrefix(line, "Content-Length:"); ok {
			length, _ = strconv.Atoi(strings.TrimSpace(value))
		}
	}
	body := make([]byte, length)
	if _, err := io.ReadFull(in, body); err != nil {
		return message, err
	}
	message.Arrived = time.Now()
	return message, json.Unmarshal(body, &message)
}

// WriteRaw sends bytes as they are. If the server is gone, the next Await says so.
func (c *Client) WriteRaw(text string) {
	c.writing.Lock()
	defer c.writing.Unlock()
	_, _ = io.WriteString(c.out, text)
}

// WriteBody frames and sends any body.
func (c *Client) WriteBody(body string) {
	c.WriteRaw(fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body))
}

func (c *Client) write(message Object) {
	message["jsonrpc"] = "2.0"
	body, err := json.Marshal(message)
	if err != nil {
		panic(err)
	}
	c.WriteBody(string(body))
}

// Notify sends a notification.
func (c *Client) Notify(method string, params any) {
	c.write(Object{"method": method, "params": params})
}

// Send sends a request, and returns its id.
func (c *Client) Send(method string, params any) int {
	c.mu.Lock()
	c.lastID++
	id := c.lastID
	c.mu.Unlock()
	c.write(Object{"id": id, "method": method, "params": params})
	return id
}

// patience turns a hang into a failure that names it.
const patience = 2 * time.Minute

// Await takes the first message that matches, waiting for one if need be.
func (c *Client) Await(matches func(Message) bool) (Message, error) {
	deadline := time.Now().Add(patience)
	defer time.AfterFunc(patience, c.changed.Broadcast).Stop()
	c.mu.Lock()
	defer c.mu.Unlock()
	for {
		if i := slices.IndexFunc(c.inbox, matches); i >= 0 {
			message := c.inbox[i]
			c.inbox = slices.Delete(c.inbox, i, i+1)
			return message, nil
		}
		if c.closed || !time.Now().Before(deadline) {
			return Message{}, errors.New("the server ended, or did not answer")
		}
		c.changed.Wait()
	}
}

// Reply waits for the reply to a request. A reply that is an error is a *Failure.
func (c *Client) Reply(id int) (Message, error) {
	wanted := strconv.Itoa(id)
	message, err := c.Await(func(m Message) bool { return m.Method == "" && string(m.ID) == wanted })
	if message.Error != nil {
		return message, message.Error
	}
	return message, err
}

// Call sends a request and stores its result, unless result is nil.
func (c *Client) Call(method string, params, result any) error {
	message, err := c.Reply(c.Send(method, params))
	if err != nil || result == nil {
		return err
	}
	return json.Unmarshal(message.Result, result)
}

// At returns the parameters of a request about a position.
func At(uri string, line, character int) Object {
	return Object{
		"textDocument": Object{"uri": uri}, "position": Object{"line": line, "character": character},
		"context": Object{"includeDeclaration": true},
	}
}

// Rows returns the parameters of a request about the rows first to end.
func Rows(uri string, first, end int) Object {
	return Object{
		"textDocument": Object{"uri": uri},
		"range":        Object{"start": Object{"line": first, "character": 0}, "end": Object{"line": end, "character": 0}},
	}
}
