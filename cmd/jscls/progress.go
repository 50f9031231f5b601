package main

import (
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"
)

func isTerminal(file *os.File) bool {
	return os.Getenv("TERM") != "dumb" && term.IsTerminal(int(file.Fd()))
}

func wantsColour() bool { return os.Getenv("NO_COLOR") == "" && isTerminal(os.Stdout) }

// progress keeps a bar on a terminal's last line, below the output, once the work has proved slow.
type progress struct {
	command     *cobra.Command
	mutex       sync.Mutex
	done, total int
	bar         *progressbar.ProgressBar // nil until it is first drawn
	drawn       bool
	ticker      *time.Timer // nil without a terminal, and once stopped
}

// startProgress takes a total of -1 if it is not known.
func startProgress(command *cobra.Command, work string, total int) *progress {
	const delay, interval = 400 * time.Millisecond, 100 * time.Millisecond
	p := &progress{command: command, total: total}
	if !isTerminal(os.Stderr) {
		return p
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.ticker = time.AfterFunc(delay, func() {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		if p.ticker != nil {
			p.draw(work)
			p.ticker.Reset(interval)
		}
	})
	return p
}

func (p *progress) draw(work string) {
	if p.bar == nil {
		options := []progressbar.Option{
			progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(work), progressbar.OptionSetWidth(30),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetSpinnerChangeInterval(0),
		}
		if p.total > 0 {
			options = append(options, progressbar.OptionShowCount())
		}
		p.bar = progressbar.NewOptions(p.total, options...)
	}
	// A bar that cannot be drawn is no reason to stop.
	_ = p.bar.Set(min(p.done, max(p.total-1, 0)))
	_ = p.bar.RenderBlank()
	p.drawn = true
}

func (p *progress) erase() {
	if p.drawn {
		_ = p.bar.Clear()
		p.drawn = false
	}
}

// step counts one piece of work as done, and prints what came of it.
func (p *progress) step(out, messages []byte) error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.done++
	if len(out)+len(messages) == 0 {
		return nil
	}
	p.erase()
	_, err := p.command.OutOrStdout().Write(out)
	if p.ticker != nil || len(messages) > 0 {
		err = flushed(p.command, err)
		_, _ = p.command.ErrOrStderr().Write(messages)
	}
	return err
}

// reach is for work that counts its own steps.
func (p *progress) reach(done, total int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.done = done * p.total / max(total, 1)
}

func (p *progress) stop() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.ticker != nil {
		p.ticker.Stop()
		p.ticker = nil
	}
	p.erase()
}
