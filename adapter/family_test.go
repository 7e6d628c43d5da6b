package adapter_test

import (
	"slices"
	"testing"

	"github.com/codexd/codexd/adapter"
)

func TestRootOfClimbsAsFarAsSessionsAreKnown(t *testing.T) {
	sessions := map[string]*adapter.Session{
		"top":    {ID: "top"},
		"fork":   {ID: "fork", ForkedFromID: "top"},
		"middle": {ID: "middle", Child: true, ParentID: "top"},
		"old":    {ID: "old", Child: true, ParentID: "middle"},
		"new":    {ID: "new", Child: true, ParentID: "gone", RootID: "top"},
		"self":   {ID: "self", Child: true, ParentID: "middle", RootID: "self"},
		"orphan": {ID: "orphan", Child: true, ParentID: "gone"},
		"a":      {ID: "a", Child: true, ParentID: "b"},
		"b":      {ID: "b", Child: true, ParentID: "a"},
	}
	find := func(id string) *adapter.Session { return sessions[id] }
	for id, want := range map[string]string{"top": "top", "fork": "fork", "old": "top", "new": "top", "self": "top", "orphan": "gone", "a": "a"} {
		if got := adapter.RootOf(sessions[id], find); got != want {
			t.Errorf("the root of %s is %s, want %s", id, got, want)
		}
	}
	if got := adapter.RootOf(sessions["old"], nil); got != "middle" {
		t.Errorf("with no other session the root is %s, want middle", got)
	}
}

func TestDescendVisitsEachOnceDespiteACycle(t *testing.T) {
	children := map[string][]string{"a": {"b", "c"}, "b": {"d", "a"}, "c": {"d"}}
	var got []string
	adapter.Descend("a", func(id, parent string) []string {
		got = append(got, parent+">"+id)
		return children[id]
	})
	if want := []string{">a", "a>b", "b>d", "a>c"}; !slices.Equal(got, want) {
		t.Errorf("visited %v, want %v", got, want)
	}
}
