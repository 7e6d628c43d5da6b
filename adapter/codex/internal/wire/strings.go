package wire

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// unescaped holds what each letter stands for after a backslash.
var unescaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

const hexEscapeSize = len(`\u0000`)

// stringEnd returns the end of the string whose opening quote is text[at], or failed.
func stringEnd(text []byte, at int) int {
	for at++; ; {
		if at += skipText(text[at:]); at == len(text) {
			return failed
		}
		switch b := text[at]; {
		case b == '"':
			return at + 1
		case b < ' ':
			return failed
		case b != '\\':
			at++
		case at+1 < len(text) && unescaped[text[at+1]] != 0:
			at += 2
		case hexEscape(text[at:]) != failed:
			at += hexEscapeSize
		default:
			return failed
		}
	}
}

// skipWords returns how many bytes at the start of text are no quote, backslash
// or control character. It looks at eight at a time, and may stop early near the end.
func skipWords(text []byte) (n int) {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; n+8 <= len(text); n += 8 {
		word := binary.LittleEndian.Uint64(text[n:])
		// Flipping bit 1 puts the quote just above the control characters.
		if found := ((word ^ ones*0x02 - ones*0x21) | (word ^ ones*'\\' - ones)) &^ word & highs; found != 0 {
			return n + bits.TrailingZeros64(found)/8
		}
	}
	return n
}

// hexEscape returns the value of an escape such as \u00e9 at the start of text, or failed.
func hexEscape(text []byte) rune {
	if len(text) < hexEscapeSize || text[1] != 'u' {
		return failed
	}
	value, err := strconv.ParseUint(string(text[2:hexEscapeSize]), 16, 16)
	if err != nil {
		return failed
	}
	return rune(value)
}

// unquote decodes a string that stringEnd has accepted. Surrogates and invalid
// UTF-8 are left to the library.
func unquote(quoted Raw) string {
	rest := []byte(quoted[1 : len(quoted)-1])
	if !utf8.Valid(rest) {
		return stringByLibrary(quoted)
	}
	at := bytes.IndexByte(rest, '\\')
	if at < 0 {
		return string(rest)
	}
	var text strings.Builder
	for text.Grow(len(rest)); at >= 0; at = bytes.IndexByte(rest, '\\') {
		text.Write(rest[:at])
		if b := unescaped[rest[at+1]]; b != 0 {
			text.WriteByte(b)
			rest = rest[at+2:]
		} else if r := hexEscape(rest[at:]); !utf16.IsSurrogate(r) {
			text.WriteRune(r)
			rest = rest[at+hexEscapeSize:]
		} else {
			return stringByLibrary(quoted)
		}
	}
	text.Write(rest)
	return text.String()
}
