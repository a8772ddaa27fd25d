package chat

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

const (
	postsDocument = "posts"
	// maxPosts bounds the finished posts that are remembered for each route. A reply to an older one is asked where it goes.
	maxPosts = 200
)

// postKind is what a post shows. The values are stored.
type postKind string

const (
	receipt      postKind = "receipt"
	agentCard    postKind = "card"
	topicCard    postKind = "topic"
	renamePrompt postKind = "rename"
)

// post is something that the bot says about one agent, so that a reply to it is meant for that agent.
// It is stored before it is sent, and holds nothing that the agent or the person wrote.
type post struct {
	// Key tells it from every other. A receipt's is the id of its message.
	Key     string   `json:"key"`
	Kind    postKind `json:"kind"`
	Route   string   `json:"route"`
	AgentID string   `json:"agentId"`
	// To and Under are the person and the message that it responds to. At is where it is, once it is sent.
	To    Person  `json:"to"`
	Under Address `json:"under"`
	At    Address `json:"at,omitzero"`
	// Finished is set once it will not change again.
	Finished bool `json:"finished,omitempty"`
	// NamedIn is the message that first gave a rename prompt its name.
	NamedIn Address `json:"namedIn,omitzero"`

	// The rest are a receipt's. Source and Digest stand for what the person wrote, and About is the wait that they replied to.
	Source string              `json:"source,omitempty"`
	Digest string              `json:"digest,omitempty"`
	About  string              `json:"about,omitempty"`
	Note   string              `json:"note,omitempty"`
	Shown  bridge.MessageState `json:"shown,omitempty"`
}

// takesName reports whether m, a reply to p, is a new name. A thread goes on after the name, and what follows is a message.
func (p post) takesName(m Message) bool {
	return p.Kind == renamePrompt && (p.NamedIn.ID == "" || !m.inThread() || !p.NamedIn.before(m.At))
}

// postList holds the posts, oldest first.
type postList struct {
	// saving keeps an older list from being stored over a newer one.
	saving sync.Mutex
	mu     sync.Mutex
	all    []post
	// sending counts the posts that people may see already, though they have no At yet.
	sending atomic.Int32
}

func (l *postList) where(match func(post) bool) []post {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(l.all), func(p post) bool { return !match(p) })
}

// put adds p. If there is one with its key, p takes its place only if replace is set.
func (l *postList) put(p post, replace bool) (added bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if i := slices.IndexFunc(l.all, func(q post) bool { return q.Key == p.Key }); i >= 0 {
		if replace {
			l.all[i] = p
		}
		return false
	}
	beside := slices.DeleteFunc(slices.Clone(l.all), func(q post) bool { return q.Route != p.Route })
	if i := slices.IndexFunc(l.all, func(q post) bool { return q.Finished && q.Route == p.Route }); i >= 0 && len(beside) >= maxPosts {
		l.all = slices.Delete(l.all, i, i+1)
	}
	l.all = append(l.all, p)
	return true
}

func (c *Conversation) savePosts(ctx context.Context) error {
	c.posts.saving.Lock()
	defer c.posts.saving.Unlock()
	return Save(ctx, c.in, postsDocument, c.posts.where(func(post) bool { return true }))
}

// resumePosts takes up the posts that an earlier run left unfinished.
func (c *Conversation) resumePosts(ctx context.Context) error {
	if err := Load(ctx, c.in, postsDocument, &c.posts.all); err != nil {
		return err
	}
	for _, p := range c.posts.where(func(p post) bool { return !p.Finished }) {
		c.tasks.Go(func() { c.follow(ctx, p) })
	}
	return nil
}

// addPost stores a post, and has it sent in the background.
func (c *Conversation) addPost(ctx context.Context, p post) error {
	if c.posts.put(p, false) {
		defer c.tasks.Go(func() { c.follow(ctx, p) })
	}
	return c.savePosts(ctx)
}

// repliedPost returns the post that m replies to, or the zero post.
func (c *Conversation) repliedPost(ctx context.Context, m Message) post {
	ctx, cancel := context.WithTimeout(ctx, c.account.Timing.Receipt)
	defer cancel()
	for q := m.ReplyTo; q != nil && q.FromBot && q.At.ID != ""; {
		sending := c.posts.sending.Load() > 0
		if found := c.posts.where(func(p post) bool { return p.At.same(q.At) }); len(found) > 0 {
			return found[0]
		}
		if !sending || !channels.Sleep(ctx, receiptPoll) {
			break
		}
	}
	return post{}
}

// ReplyPlace is a message of the bot's to which a reply would go to an agent.
type ReplyPlace struct {
	Route string
	At    Address
}

// ReplyPlaces returns for each route up to n closed cards and notifications of the last day, and up to n posts, whose
// agents have not gone. They are the newest. It is for a service that must be asked for the replies that were missed.
func (c *Conversation) ReplyPlaces(ctx context.Context, n int) (places []ReplyPlace, err error) {
	agents, err := c.in.Agents(ctx)
	live := func(id string) bool {
		return slices.ContainsFunc(agents, func(a bridge.Agent) bool { return a.ID == id && !a.Gone() })
	}
	if err != nil || len(agents) == 0 {
		return nil, err
	}
	closed, err := c.in.ClosedSince(ctx, time.Now().Add(-keptLife))
	slices.SortFunc(closed, func(a, b bridge.Wait) int { return a.CreatedAt.Compare(b.CreatedAt) })
	for _, w := range closed {
		for _, r := range c.account.Routes() {
			if cards := r.Posted(w.Deliveries[r.Name]); len(cards) > 0 && live(w.Agent.ID) {
				places = append(places, ReplyPlace{r.Name, cards[len(cards)-1]})
			}
		}
	}
	places = lastOfEach(places, n, func(p ReplyPlace) string { return p.Route })
	posts := c.posts.where(func(p post) bool { return p.At.ID != "" && live(p.AgentID) })
	for _, p := range lastOfEach(posts, n, func(p post) string { return p.Route }) {
		places = append(places, ReplyPlace{p.Route, p.At})
	}
	return places, err
}
