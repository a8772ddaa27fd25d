package people

import (
	"testing"

	"github.com/askbridge/askbridge/configs"
)

func TestSharedKeysStayOwnedWhileTheirOwnersRecordCannotBeUsed(t *testing.T) {
	for name, c := range map[string]struct{ ann, bob, want string }{
		"damaged":                  {`{"sharedKe`, `{}`, "ann"},
		"left out":                 {`{"sharedKeys": true, "coverAfter": "soon"}`, `{}`, "ann"},
		"table deleted":            {`{"sharedKeys": true, "inFile": true}`, `{}`, "ann"},
		"given to someone else":    {`{"sharedKe`, `{"sharedKeys": true}`, "bob"},
		"left out, and never hers": {`{"coverAfter": "soon"}`, `{}`, ""},
		"removed":                  {`{"removed": true}`, `{}`, ""},
	} {
		team, _ := Merge(&configs.Config{}, map[string]string{"ann": c.ann, "bob": c.bob})
		if owners := team.Owners(); owners["operator"] != c.want || owners["agent"] != c.want {
			t.Errorf("%s: the owners are %v, want %q", name, owners, c.want)
		}
	}
}
