package adapter

import (
	"bytes"
	"encoding/json"
)

// An Attribute is a key and its value, which is a string, an int64 or a bool.
type Attribute struct {
	Key   string
	Value any
}

// Attributes is an ordered set of attributes. In JSON it is an object.
type Attributes []Attribute

// Get returns the value of key, or nil if it is absent.
func (a Attributes) Get(key string) any {
	for _, attribute := range a {
		if attribute.Key == key {
			return attribute.Value
		}
	}
	return nil
}

// MarshalJSON implements [json.Marshaler].
func (a Attributes) MarshalJSON() ([]byte, error) {
	out := bytes.NewBufferString("{")
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	for i, attribute := range a {
		if i > 0 {
			out.WriteByte(',')
		}
		if err := encoder.Encode(attribute.Key); err != nil {
			return nil, err
		}
		out.WriteByte(':')
		if err := encoder.Encode(attribute.Value); err != nil {
			return nil, err
		}
	}
	out.WriteByte('}')
	return out.Bytes(), nil
}

func (a *Attributes) set(key string, value any) { *a = append(*a, Attribute{key, value}) }

// text, count and flag leave out what is unknown or does not apply.

func (a *Attributes) text(key, value string) {
	if value != "" {
		a.set(key, value)
	}
}

func (a *Attributes) count(key string, value *int64) {
	if value != nil {
		a.set(key, *value)
	}
}

func (a *Attributes) flag(key string, value bool) {
	if value {
		a.set(key, true)
	}
}
