package live

import (
	"encoding/json"

	"github.com/codexd/codexd/live/internal/ledger"
)

// A table is a ledger's table held in memory, with the keys that are unsaved.
type table[T any] struct {
	name    ledger.Table
	rows    map[string]*T
	changed map[string]bool
}

// loadTable passes over rows that cannot be decoded.
func loadTable[T any](l *ledger.Ledger, name ledger.Table) (table[T], error) {
	t := table[T]{name, map[string]*T{}, map[string]bool{}}
	stored, err := l.All(name)
	for key, value := range stored {
		if row := new(T); json.Unmarshal(value, row) == nil {
			t.rows[key] = row
		}
	}
	return t, err
}

// set replaces a row, or with nil removes it.
func (t table[T]) set(key string, row *T) {
	t.rows[key], t.changed[key] = row, true
	if row == nil {
		delete(t.rows, key)
	}
}

func (t table[T]) store(l *ledger.Ledger) error {
	for key := range t.changed {
		if row := t.rows[key]; row == nil {
			l.Delete(t.name, key)
		} else if err := put(l, t.name, key, row); err != nil {
			return err
		}
	}
	clear(t.changed)
	return nil
}

func put(l *ledger.Ledger, table ledger.Table, key string, value any) error {
	encoded, err := json.Marshal(value)
	if err == nil {
		l.Put(table, key, encoded)
	}
	return err
}

// get returns nil if the key is absent or its value cannot be decoded.
func get[T any](l *ledger.Ledger, table ledger.Table, key string) (*T, error) {
	encoded, err := l.Get(table, key)
	if value := new(T); encoded != nil && json.Unmarshal(encoded, value) == nil {
		return value, err
	}
	return nil, err
}
