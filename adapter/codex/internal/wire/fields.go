package wire

import "reflect"

// A field says where one member of a JSON object is stored.
type field struct {
	name    string
	target  any         // a *string, *Raw, *int64, *float64 or *[]string
	members *fieldTable // in place of a target, for a struct

	// What a number holds when it is missing.
	blankInt   int64
	blankFloat float64
}

func (f *field) reset() {
	switch target := f.target.(type) {
	case *string:
		*target = ""
	case *Raw:
		*target = nil
	case *int64:
		*target = f.blankInt
	case *float64:
		*target = f.blankFloat
	case *[]string:
		*target = nil
	}
}

// A fieldTable is a hash table of a struct's fields. A Go map would take as long
// to find the fields as the rest of decoding does.
type fieldTable [256]*field

// slotOf hashes a text that is not empty.
func slotOf(text []byte) uint8 {
	return uint8(len(text))*37 + text[0]*11 + text[len(text)/2]*5 + text[len(text)-1]
}

func (t *fieldTable) find(name []byte) *field {
	if len(name) == 0 {
		return nil
	}
	for slot := slotOf(name); ; slot++ {
		if f := t[slot]; f == nil || f.name == string(name) {
			return f
		}
	}
}

// add enters the tagged fields of a struct, taking their present values as blank.
// It appends them to all, and panics at a type that it cannot store.
func (t *fieldTable) add(object reflect.Value, all []*field) []*field {
	for member, value := range object.Fields() {
		if member.Anonymous {
			all = t.add(value, all)
		}
		f := &field{name: member.Tag.Get("json")}
		if f.name == "" {
			continue
		}
		switch f.target = value.Addr().Interface(); target := f.target.(type) {
		case *string, *Raw, *[]string:
		case *int64:
			f.blankInt = *target
		case *float64:
			f.blankFloat = *target
		default:
			f.target, f.members = nil, new(fieldTable)
			all = f.members.add(value, all)
		}
		slot := slotOf([]byte(f.name))
		for t[slot] != nil {
			slot++
		}
		t[slot], all = f, append(all, f)
	}
	return all
}
