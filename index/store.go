package index

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// ErrNewerFormat means that a later release wrote the store. It is left untouched.
var ErrNewerFormat = errors.New("the store was written by a newer codexd; upgrade codexd")

// migrations[v] brings a store from format v to format v+1. All that are due
// run in one transaction, so a crash leaves the store as it was. Format 0 is an
// empty file.
var migrations = [formatVersion]func(tx){create}

func create(t tx) {
	for _, name := range buckets {
		_, err := t.bolt.CreateBucket([]byte(name))
		must(err)
	}
	t.put(metaBucket, []byte(idKey), []byte(rand.Text()))
}

// Store is an open store. It is safe for concurrent use.
type Store struct {
	db       *bolt.DB
	id       string
	lastFile atomic.Uint64

	mu      sync.Mutex
	changed chan struct{}
}

// Open opens the store at path, creating or migrating it as needed. Only one
// process can have it open.
func Open(path string) (*Store, error) {
	version, err := probe(path)
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	options := &bolt.Options{Timeout: time.Second}
	if runtime.GOOS != "windows" && strconv.IntSize == 64 {
		options.InitialMmapSize = 1 << 30 // so that growing does not wait for readers
	}
	db, err := bolt.Open(path, 0o600, options)
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	db.AllocSize = 256 << 10
	s := &Store{db: db, changed: make(chan struct{})}
	if err := s.prepare(version); err != nil {
		db.Close()
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	return s, nil
}

// probe returns the store's format without writing to it.
func probe(path string) (version uint64, err error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	err = guard(func() error {
		db, err := bolt.Open(path, 0, &bolt.Options{Timeout: time.Second, ReadOnly: true, PreLoadFreelist: true})
		if pathErr := new(*fs.PathError); errors.As(err, pathErr) || errors.Is(err, bolterrors.ErrTimeout) {
			return err
		}
		sound(err)
		defer db.Close()
		return db.View(func(bt *bolt.Tx) error {
			if bt.Size() > info.Size() {
				sound(errors.New("the file is cut short"))
			}
			if first, _ := bt.Cursor().First(); first != nil {
				if version = number(tx{bt}.get(metaBucket, []byte(formatKey)), 0); version == 0 {
					sound(errors.New("it has no format version"))
				}
			}
			return nil
		})
	})
	if version > formatVersion {
		return 0, ErrNewerFormat
	}
	return version, err
}

func (s *Store) prepare(version uint64) error {
	if version < formatVersion {
		err := s.update(func(t tx) {
			for _, migrate := range migrations[version:] {
				migrate(t)
			}
			t.put(metaBucket, []byte(formatKey), numbers(formatVersion))
		})
		if err != nil {
			return err
		}
	}
	var abandoned [][]byte
	err := s.view(func(t tx) error {
		s.id = string(t.get(metaBucket, []byte(idKey)))
		s.lastFile.Store(number(t.get(metaBucket, []byte(filesKey)), 0))
		abandoned = t.keysUnder(stagedBucket, nil)
		return nil
	})
	if err != nil || len(abandoned) == 0 {
		return err
	}
	return s.update(func(t tx) {
		for _, key := range abandoned {
			t.purge(number(key, 0))
		}
	})
}

// Close closes the store, once its readers have finished.
func (s *Store) Close() error { return s.db.Close() }

// ID tells this store from any that replaces it. Text numbers and stamps mean
// something only together with it.
func (s *Store) ID() string { return s.id }

// Changed returns a channel that is closed at the next commit. Take it before
// reading, so as to miss none.
func (s *Store) Changed() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.changed
}

func (s *Store) view(fn func(tx) error) error {
	return guard(func() error {
		return s.db.View(func(bt *bolt.Tx) error { return fn(tx{bt}) })
	})
}

func (s *Store) update(fn func(tx)) error {
	err := guard(func() error {
		return s.db.Update(func(bt *bolt.Tx) error {
			fn(tx{bt})
			return nil
		})
	})
	if err == nil {
		s.mu.Lock()
		close(s.changed)
		s.changed = make(chan struct{})
		s.mu.Unlock()
	}
	return err
}

// home returns the number of the home at path, or 0 if it is new.
func (t tx) home(path string) uint64 { return number(t.get(homesBucket, []byte(path)), 0) }

func (t tx) addHome(path string) uint64 {
	home := t.home(path)
	if home == 0 {
		home = t.next(homesBucket)
		t.put(homesBucket, []byte(path), numbers(home))
	}
	return home
}

// Homes returns every home that anything was stored from.
func (s *Store) Homes() (homes []string, err error) {
	err = s.view(func(t tx) error {
		homes = slices.Sorted(maps.Values(t.homePaths()))
		return nil
	})
	return homes, err
}

func (t tx) homePaths() map[uint64]string {
	paths := map[uint64]string{}
	for path, home := range t.under(homesBucket, nil) {
		paths[number(home, 0)] = string(path)
	}
	return paths
}
