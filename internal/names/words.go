package names

import (
	"path"
	"strings"
	"unicode"

	"github.com/jscls/jscls/internal/js/ast"
)

// wording is a way to make a name of some text.
type wording uint8

const (
	asIdentifier wording = iota
	asKey
	asModule
	asSingular
	asInstance
	asResult
)

type wordKey struct {
	text string
	how  wording
}

func (n *namer) word(text string, how wording) string {
	key := wordKey{text, how}
	word, isKnown := n.words[key]
	if !isKnown {
		word = [...]func(string) string{identifier, unmarked, moduleName, singular, instanceName, resultName}[how](text)
		n.words[key] = word
	}
	return word
}

const longestName = 40

// identifier makes a name that any variable can have.
func identifier(text string) string {
	if !ast.IsIdentifier(text) || len(text) > longestName {
		text = camelCase(text)
	}
	switch {
	case text == "":
		return "value"
	case standIns[text] != "":
		return standIns[text]
	case ast.IsReserved(text), !ast.IsIdentifier(text), builtIns[text] != "":
		return "_" + text
	}
	return text
}

func camelCase(text string) string {
	parts := strings.FieldsFunc(text, func(char rune) bool {
		return char > unicode.MaxASCII || !unicode.IsLetter(char) && !unicode.IsDigit(char)
	})
	name := ""
	for _, part := range parts {
		if len(name)+len(part) > longestName {
			break
		}
		if name != "" {
			part = strings.ToUpper(part[:1]) + part[1:]
		}
		name += part
	}
	return name
}

// unmarked drops the signs of privacy.
func unmarked(key string) string { return strings.Trim(key, "_#") }

func moduleName(specifier string) string {
	specifier = strings.TrimPrefix(specifier, "node:")
	if usual := modules[specifier]; usual != "" {
		return usual
	}
	folder, file := path.Split(specifier)
	switch extension := path.Ext(file); extension {
	case ".js", ".cjs", ".mjs", ".jsc", ".json", ".node":
		file = strings.TrimSuffix(file, extension)
	}
	if file == "index" && camelCase(folder) != "" {
		file = path.Base(folder)
	}
	if !ast.IsIdentifier(file) {
		file = camelCase(file)
	}
	if file == "" {
		return "imported"
	}
	return file
}

// singular gives "" for a word that does not look plural.
func singular(word string) string {
	if strings.ToUpper(word) == word {
		word = camelCase(strings.ToLower(word))
	}
	for _, ending := range pluralEndings {
		if stem, found := strings.CutSuffix(word, ending[0]); found {
			if ending[0] == ending[1] || len(stem+ending[1]) < 2 {
				return ""
			}
			return stem + ending[1]
		}
	}
	return ""
}

// uncapitalized also lowers a leading abbreviation: URLParser gives urlParser.
func uncapitalized(word string) string {
	capitals := len(word) - len(strings.TrimLeft(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
	if capitals > 1 && capitals < len(word) && unicode.IsLower(rune(word[capitals])) {
		capitals--
	}
	return strings.ToLower(word[:capitals]) + word[capitals:]
}

func instanceName(class string) string {
	switch {
	case instances[class] != "":
		return instances[class]
	case strings.HasSuffix(class, "Error"):
		return "error"
	case strings.HasSuffix(class, "Array"):
		return "array"
	}
	return uncapitalized(unmarked(class))
}

// splitWords cuts a camelCase name before each capital that follows a small letter.
func splitWords(name string) (words []string) {
	start := 0
	for i := 1; i < len(name); i++ {
		if unicode.IsUpper(rune(name[i])) && unicode.IsLower(rune(name[i-1])) {
			words, start = append(words, name[start:i]), i
		}
	}
	return append(words, name[start:])
}

// resultName is what a function's name says that it returns: getUserById gives user.
func resultName(function string) string {
	function = strings.TrimSuffix(strings.TrimSuffix(unmarked(function), "Sync"), "Async")
	if len(function) > 2*longestName || !ast.IsIdentifier("_"+function) {
		return ""
	}
	words := splitWords(function)
	if words[0] == "try" && len(words) > 1 {
		words = splitWords(uncapitalized(function[len("try"):]))
	}
	verb, rest := words[0], words[1:]
	for i, word := range rest {
		if word == "To" && i+1 < len(rest) && !getters[verb] {
			verb, rest = "get", rest[i+1:]
			break
		}
	}
	for i, word := range rest {
		if i > 0 && prepositions[word] {
			rest = rest[:i]
			break
		}
	}
	if len(rest) > 2 && rest[0] == "Or" {
		rest = rest[2:]
	}
	switch {
	case len(rest) == 0 || prepositions[rest[0]]:
		return participles[verb]
	case getters[verb] || participles[verb] != "":
		return uncapitalized(strings.Join(rest, ""))
	case getters[strings.ToLower(rest[len(rest)-1])]:
		return ""
	case verb == "is":
		return "was" + strings.Join(rest, "") // as the function has the other name
	case verb == "has" || verb == "can" || verb == "should":
		return verb + rest[len(rest)-1]
	}
	return uncapitalized(rest[len(rest)-1])
}
