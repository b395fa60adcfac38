package load

import "bytes"

// strip appends to dst the Go source src without its comments, and with nothing inside the braces
// of function bodies and composite literals. What remains declares the same names with the same
// types on the same lines. Most of a Kubernetes dependency is comments and generated bodies, and
// skipping them here is several times cheaper than parsing them.
func strip(dst, src []byte) []byte {
	// The length of a [...]T literal is part of its type, so its elements stay, each emptied in turn.
	counted := 0
	for i := 0; i < len(src); {
		start := i
		for i < len(src) && !significant[src[i]] {
			i++
		}
		dst = append(dst, src[start:i]...)
		if i == len(src) {
			break
		}
		end := i + 1
		switch src[i] {
		case '/':
			if end = skipComment(src, i); end == i+1 {
				dst = append(dst, '/')
			} else {
				dst = appendNewlines(append(dst, ' '), src[i:end])
			}
		case '[':
			if bytes.HasPrefix(bytes.TrimLeft(src[end:], " \t\r\n"), []byte("...")) {
				counted++
			}
			dst = append(dst, '[')
		case '{':
			switch {
			case endsWithWord(dst, "struct"), endsWithWord(dst, "interface"):
				dst = append(dst, '{')
			case counted > 0:
				counted--
				dst = append(dst, '{')
			default:
				end = skipBlock(src, i)
				dst = append(appendNewlines(append(dst, '{'), src[i:end]), '}')
			}
		default:
			end = skipQuoted(src, i)
			dst = append(dst, src[i:end]...)
		}
		i = end
	}
	return dst
}

var significant = [256]bool{'/': true, '[': true, '{': true, '"': true, '\'': true, '`': true}

// skipBlock returns the index past the brace that closes the one at i.
func skipBlock(src []byte, i int) int {
	for depth := 0; i < len(src); {
		switch src[i] {
		case '{':
			depth++
			i++
		case '}':
			i++
			if depth--; depth == 0 {
				return i
			}
		case '/':
			i = skipComment(src, i)
		case '"', '\'', '`':
			i = skipQuoted(src, i)
		default:
			i++
		}
	}
	return len(src)
}

// skipComment returns the index past the comment that starts at i, or i+1 if none does.
func skipComment(src []byte, i int) int {
	rest := src[i+1:]
	switch {
	case len(rest) > 0 && rest[0] == '/':
		if n := bytes.IndexByte(rest, '\n'); n >= 0 {
			return i + 1 + n
		}
		return len(src)
	case len(rest) > 0 && rest[0] == '*':
		if n := bytes.Index(rest[1:], []byte("*/")); n >= 0 {
			return i + n + len("/**/")
		}
		return len(src)
	}
	return i + 1
}

// skipQuoted returns the index past the string or rune literal that starts at i.
func skipQuoted(src []byte, i int) int {
	quote := src[i]
	for i++; i < len(src); i++ {
		if src[i] == quote {
			return i + 1
		}
		if src[i] == '\\' && quote != '`' {
			i++
		}
	}
	return len(src)
}

func appendNewlines(dst, skipped []byte) []byte {
	for range bytes.Count(skipped, []byte("\n")) {
		dst = append(dst, '\n')
	}
	return dst
}

func endsWithWord(text []byte, word string) bool {
	end := len(text)
	for end > 0 && text[end-1] <= ' ' {
		end--
	}
	before, found := bytes.CutSuffix(text[:end], []byte(word))
	if !found || len(before) == 0 {
		return found
	}
	return !inName(before[len(before)-1])
}
