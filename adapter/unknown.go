package adapter

import (
	"encoding/json"
	"time"
)

// Instant is a time in Unix milliseconds. Zero means unknown.
type Instant int64

// InstantOf converts t; the zero time gives the unknown Instant.
func InstantOf(t time.Time) Instant {
	if t.IsZero() {
		return 0
	}
	return Instant(t.UnixMilli())
}

// Time returns i in UTC, or the zero time if it is unknown.
func (i Instant) Time() time.Time {
	if i == 0 {
		return time.Time{}
	}
	return time.UnixMilli(int64(i)).UTC()
}

// OrNil returns i in UTC, or nil if it is unknown, which JSON prints as null.
func (i Instant) OrNil() *time.Time {
	if i == 0 {
		return nil
	}
	return new(i.Time())
}

// Optional is a string that is unknown when empty, and null in JSON then.
type Optional string

// MarshalJSON implements [json.Marshaler].
func (o Optional) MarshalJSON() ([]byte, error) {
	if o == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(o))
}
