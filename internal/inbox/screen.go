package inbox

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/askbridge/askbridge/internal/terminal"
)

const (
	clearRow = "\r\x1b[K"
	// With these, a terminal marks a paste, whose line ends then do not count as Enter.
	markPastes, unmarkPastes = "\x1b[?2004h", "\x1b[?2004l"
)

// Screen is the person's side of the inbox. On a terminal it keeps the line being typed
// on the last row, below whatever is printed. Elsewhere it reads and writes plain lines.
type Screen struct {
	// typed is signaled when take has something new.
	typed chan struct{}

	mu  sync.Mutex
	out io.Writer
	// tty and restore are nil except on a terminal.
	tty     *os.File
	restore func()
	prompt  string
	editor  editor
	// lines is unbounded, because a reader that blocked would note a later time than a line's true one.
	lines []line
	ended bool
}

// Open starts to read in. A read cannot be interrupted, so it lasts until in or the process ends.
func Open(in io.Reader, out io.Writer) *Screen {
	s := &Screen{out: out, typed: make(chan struct{}, 1)}
	if keyboard, ok := in.(*os.File); ok && terminal.Is(out) && os.Getenv("TERM") != "dumb" {
		fd := int(keyboard.Fd())
		if state, err := term.MakeRaw(fd); err == nil {
			s.tty, s.restore = out.(*os.File), func() { _ = term.Restore(fd, state) }
			fmt.Fprint(out, markPastes)
		}
	}
	go s.read(bufio.NewReader(in), s.tty != nil)
	return s
}

// Close shows any text that was left unsent, and gives the terminal back as it was.
func (s *Screen) Close() {
	s.mu.Lock()
	draft := string(s.editor.text)
	s.mu.Unlock()
	s.unsent(draft, "the inbox has closed")

	s.mu.Lock()
	defer s.mu.Unlock()
	if s.tty != nil {
		fmt.Fprint(s.out, clearRow+unmarkPastes)
		s.restore()
		s.tty = nil
	}
}

func (s *Screen) read(in *bufio.Reader, keys bool) {
	for ended := false; !ended; {
		key, err := readKey(in, keys)
		s.mu.Lock()
		ended = err != nil || s.editor.quits(key)
		if entered, ok := s.editor.press(key, keys, time.Now()); ok {
			if s.tty != nil {
				s.print(strings.TrimSpace(s.prompt + " " + entered.text))
			}
			s.lines = append(s.lines, entered)
		}
		if s.ended = ended; ended || len(s.lines) > 0 {
			signal(s.typed)
		}
		if in.Buffered() == 0 {
			s.draw()
		}
		s.mu.Unlock()
	}
}

// take returns the lines entered since it was last called, and whether the input has ended.
func (s *Screen) take() (lines []line, ended bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	lines, s.lines = s.lines, nil
	return lines, s.ended
}

func (s *Screen) say(format string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.print(fmt.Sprintf(format, args...))
	s.draw()
}

// unsent gives back text that was not delivered.
func (s *Screen) unsent(text, reason string) {
	if strings.TrimSpace(text) != "" {
		s.say("Not delivered: %s. You typed:\n%s", reason, text)
	}
}

func (s *Screen) setPrompt(prompt string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.tty == nil && prompt != s.prompt && prompt != "" {
		s.print(prompt)
	}
	s.prompt = prompt
	s.draw()
}

// ring sounds the bell, which tmux and most terminals turn into a mark on the window.
func (s *Screen) ring() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.tty != nil {
		fmt.Fprint(s.out, "\a")
	}
}

// print escapes control characters. All text that others wrote must go through it.
func (s *Screen) print(text string) {
	if text = terminal.Text(text) + "\n"; s.tty != nil {
		text = clearRow + strings.ReplaceAll(text, "\n", "\r\n")
	}
	fmt.Fprint(s.out, text)
}

func (s *Screen) draw() {
	if s.tty == nil {
		return
	}
	columns, _, err := term.GetSize(int(s.tty.Fd()))
	if err != nil || columns == 0 {
		columns = 80
	}
	// Half the row is kept for typing, however narrow the window.
	prompt := terminal.Line(s.prompt, max(columns/2, 2))
	if prompt != "" {
		prompt += " "
	}
	before, after := s.editor.window(columns - len(prompt) - 1)
	// Writing the start again leaves the cursor in its place, whatever the widths of the characters.
	fmt.Fprint(s.out, clearRow+prompt+before+after+"\r"+prompt+before)
}
