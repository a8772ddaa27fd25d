package api

import (
	"math"
	"net/url"
	"strconv"

	"github.com/askbridge/askbridge/bridge"
)

const maxPage = 1000

type page struct {
	Limit   int  `json:"limit"`
	Offset  int  `json:"offset"`
	HasMore bool `json:"hasMore"`
}

// readPage brings limit and offset into range.
func readPage(query url.Values, defaultLimit int) (page, error) {
	p := page{Limit: defaultLimit}
	for name, into := range map[string]*int{"limit": &p.Limit, "offset": &p.Offset} {
		if text := query.Get(name); text != "" {
			var err error
			if *into, err = strconv.Atoi(text); err != nil {
				return p, &bridge.InvalidError{Field: name, Rule: "must be a whole number"}
			}
		}
	}
	p.Limit, p.Offset = min(max(p.Limit, 1), maxPage), min(max(p.Offset, 0), math.MaxInt32)
	return p, nil
}

func (p page) of(total int) page {
	p.HasMore = p.Offset+p.Limit < total
	return p
}

// filter echoes a query parameter, as null when it is unused.
func filter(query url.Values, name string) any {
	if value := query.Get(name); value != "" {
		return value
	}
	return nil
}
