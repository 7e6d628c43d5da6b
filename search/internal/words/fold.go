package words

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// IsFolded reports whether word is one character that stands only for itself.
func IsFolded(word string) bool {
	r, size := utf8.DecodeRuneInString(word)
	return size == len(word) && isPlainCJK(r)
}

// Fold returns a word without case or accents.
func Fold(word string) string {
	if IsFolded(word) {
		return word
	}
	if !isASCII(word) {
		word = foldLetters(word)
	}
	return strings.ToLower(word[:min(len(word), maxWord)])
}

// FoldText returns a whole text without colour codes, case or accents. Unicode's
// tables are slow, so only the stretches that need them go through them.
func FoldText(text string) string {
	folded := make([]byte, 0, len(text))
	isPlain := func(r rune) bool { return r < utf8.RuneSelf || isPlainCJK(r) }
	for text = withoutColours(text); text != ""; {
		rest := strings.TrimLeftFunc(text, isPlain)
		folded = append(folded, text[:len(text)-len(rest)]...)
		text = strings.TrimLeftFunc(rest, func(r rune) bool { return !isPlain(r) })
		folded = append(folded, foldLetters(rest[:len(rest)-len(text)])...)
	}
	for i, b := range folded {
		if 'A' <= b && b <= 'Z' {
			folded[i] = b | 0x20
		}
	}
	return string(folded)
}

func foldLetters(text string) string {
	text = norm.NFC.String(strings.Map(withoutAccent, norm.NFKD.String(text)))
	return letters.Replace(strings.ToLower(text))
}

// letters are those that Unicode does not decompose.
var letters = strings.NewReplacer("ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ı", "i", "ς", "σ")

func withoutAccent(r rune) rune {
	if 0x300 <= r && r <= 0x36f {
		return -1
	}
	return r
}

func isASCII(word string) bool {
	for i := range len(word) {
		if word[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
