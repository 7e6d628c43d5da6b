package index

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// dropTables leaves the store as a release with no derived tables would have.
func (f *fixture) dropTables() {
	check(f, f.update(func(t tx) {
		for _, table := range tables {
			t.remove(metaBucket, table.layout().stateKey())
			for _, name := range table.layout().buckets {
				must(t.bolt.DeleteBucket([]byte(name)))
			}
		}
	}))
	check(f, f.Close())
	*f = *openFixture(f.failer, f.path)
}

func (f *fixture) unfilled() int64 {
	size, err := f.Unfilled()
	check(f, err)
	return size
}

func TestBackfillResumesAndCountsAppendsOnce(t *testing.T) {
	f, clean := newFixture(t), newFixture(t)
	var scripts []*script
	for n := range backfillFiles + 10 {
		scripts = append(scripts, newScript(n, nil, false).turn(fmt.Sprint("ask ", n), 0, 1))
	}
	f.add(scripts...)
	f.dropTables()
	all := f.unfilled()
	f.read(func(v *View) { compareRanges(t, v, v.Session(scripts[0].id), 3) }) // Ranges do without the tables.

	ctx, interrupt := context.WithCancel(t.Context())
	if err := f.FillTables(ctx, interrupt); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if f.restart(); f.unfilled() == 0 || f.unfilled() > all/2 {
		t.Fatalf("%d of %d bytes are left after one transaction", f.unfilled(), all)
	}

	// One file grows before it is prepared, and one before that is committed.
	f.add(scripts[0].turn("early", 1))
	var refills []refill
	check(t, f.view(func(t tx) error {
		refills, _ = t.nextRefills()
		return nil
	}))
	f.add(scripts[1].turn("late", 1))
	check(t, f.update(func(t tx) { t.commitRefills(refills, 0) }))

	clean.add(scripts...)
	if diff := cmp.Diff(clean.dump(), f.dump()); diff != "" || f.unfilled() != 0 {
		t.Fatal(f.unfilled(), diff)
	}
}
