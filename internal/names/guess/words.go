package guess

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/jscls/jscls/internal/js/ast"
)

// wording is a way to make a name of a word.
type wording uint8

const (
	same                wording = iota // _userName: userName
	uncapitalized                      // URLParser: urlParser
	firstWord                          // userName: user
	lastWord                           // userName: name
	withoutLast                        // userName: user
	singular                           // userNames: userName
	singularOfLast                     // userNames: name
	plural                             // userName: userNames
	result                             // getUserById: user
	singularOfResult                   // getUsers: user
	afterPreposition                   // getUserById: id
	fileName                           // ./lib/user-store.js: userStore
	capitalizedFileName                // ./lib/user-store.js: UserStore
	verbatim                           // _user_name: _user_name
	shouted                            // userName: USER_NAME
	asSuffix                           // userName: *UserName
	wordingCount
)

func (how wording) apply(text string) string {
	switch how {
	case verbatim:
		return text
	case asSuffix:
		return "*" + Capitalized(CamelCase(text))
	case fileName:
		return CamelCase(baseName(text))
	case capitalizedFileName:
		return Capitalized(CamelCase(baseName(text)))
	}
	text = CamelCase(text)
	switch words := SplitWords(text); how {
	case uncapitalized:
		return lowerFirstWord(text)
	case shouted:
		return strings.ToUpper(strings.Join(words, "_"))
	case firstWord:
		return strings.ToLower(words[0])
	case lastWord:
		return strings.ToLower(words[len(words)-1])
	case withoutLast:
		return joinWords(words[:len(words)-1])
	case singular:
		return singularOf(lowerFirstWord(text))
	case singularOfLast:
		return singularOf(strings.ToLower(words[len(words)-1]))
	case plural:
		return pluralOf(lowerFirstWord(text))
	case result:
		return resultOf(words)
	case singularOfResult:
		return singularOf(resultOf(words))
	case afterPreposition:
		return joinWords(words[min(prepositionIn(words)+1, len(words)):])
	}
	return text
}

const longestName = 32

// CamelCase makes one name of the words of a text: `user-name`, `USER_NAME` and `#userName` give userName.
func CamelCase(text string) string {
	if !strings.ContainsFunc(text, isNoPartOfWord) {
		return text
	}
	parts := strings.FieldsFunc(text, isNoPartOfWord)
	name := ""
	for _, part := range parts {
		if len(parts) > 1 && part == strings.ToUpper(part) {
			part = strings.ToLower(part)
		}
		if name != "" {
			part = Capitalized(part)
		}
		name += part
	}
	return name
}

func isNoPartOfWord(char rune) bool {
	return char > unicode.MaxASCII || !unicode.IsLetter(char) && !unicode.IsDigit(char)
}

// Capitalized makes the first letter of a name a capital.
func Capitalized(name string) string {
	if name == "" || name[0] < 'a' || name[0] > 'z' {
		return name
	}
	return strings.ToUpper(name[:1]) + name[1:]
}

func lowerFirstWord(name string) string {
	first := SplitWords(name)[0]
	return strings.ToLower(first) + name[len(first):]
}

func joinWords(words []string) string { return lowerFirstWord(strings.Join(words, "")) }

// SplitWords cuts a name into its words, and gives at least one: URLParser gives URL and Parser.
func SplitWords(name string) (words []string) {
	start := 0
	for i := 1; i < len(name); i++ {
		if startsWord(name, i) {
			words, start = append(words, name[start:i]), i
		}
	}
	return append(words, name[start:])
}

func startsWord(name string, at int) bool {
	isCapital := func(i int) bool { return 'A' <= name[i] && name[i] <= 'Z' }
	if !isCapital(at) {
		return false
	}
	endsAbbreviation := at+1 < len(name) && 'a' <= name[at+1] && name[at+1] <= 'z' && name[at+1:] != "s"
	return !isCapital(at-1) || endsAbbreviation
}

func baseName(specifier string) string {
	folder, file := path.Split(strings.TrimRight(strings.TrimPrefix(specifier, "node:"), "/"))
	if extension := path.Ext(file); extension != file && len(extension) <= len(".json") {
		file = strings.TrimSuffix(file, extension)
	}
	if file == "index" {
		return path.Base(folder)
	}
	return file
}

// pluralEndings are tried in order. One that stays as it is marks a word that is not plural.
var pluralEndings = [][2]string{
	{"hildren", "hild"}, {"ndices", "ndex"}, {"ookies", "ookie"}, {"aches", "ache"}, {"liases", "lias"}, {"List", ""},
	{"Array", ""}, {"Queue", ""}, {"Stack", ""}, {"ies", "y"}, {"sses", "ss"}, {"ches", "ch"}, {"shes", "sh"}, {"xes", "x"},
	{"ss", "ss"}, {"us", "us"}, {"is", "is"}, {"ias", "ias"}, {"s", ""},
}

// singularOf gives "" for a word that does not look plural.
func singularOf(name string) string {
	for _, ending := range pluralEndings {
		if stem, found := strings.CutSuffix(name, ending[0]); found {
			if ending[0] == ending[1] || len(stem+ending[1]) < 2 {
				return ""
			}
			return stem + ending[1]
		}
	}
	return ""
}

func pluralOf(name string) string {
	switch {
	case len(name) < 2 || singularOf(name) != "":
		return ""
	case strings.HasSuffix(name, "y") && !strings.ContainsAny(name[len(name)-2:len(name)-1], "aeo"):
		return name[:len(name)-1] + "ies"
	case strings.HasSuffix(name, "s"), strings.HasSuffix(name, "x"), strings.HasSuffix(name, "ch"), strings.HasSuffix(name, "sh"):
		return name + "es"
	}
	return name + "s"
}

var prepositions = strings.Fields("By From For Of With In At If On As To")

// prepositionIn gives the place of the first preposition, or the number of words.
func prepositionIn(words []string) int {
	if index := slices.IndexFunc(words, func(w string) bool { return slices.Contains(prepositions, w) }); index >= 0 {
		return index
	}
	return len(words)
}

// resultOf is the object of a function's verb.
func resultOf(words []string) string {
	if last := words[len(words)-1]; last == "Sync" || last == "Async" {
		words = words[:len(words)-1]
	}
	end := prepositionIn(words)
	if len(words) > 3 && words[1] == "Or" && end > 3 {
		return joinWords(words[3:end])
	}
	return joinWords(words[min(1, end):end])
}

// misleading are names that a reader would take for something else, even where they hide nothing.
var misleading = slices.Sorted(strings.FieldsSeq(`Array BigInt Boolean Date Error EvalError Function Infinity JSON Map Math NaN Number Object Promise
	Proxy RangeError ReferenceError Reflect RegExp Set String Symbol SyntaxError TypeError URIError WeakMap WeakSet
	async globalThis require undefined`))

// CanName reports whether any variable can be given a name.
func CanName(text string) bool {
	_, misleads := slices.BinarySearch(misleading, text)
	return len(text) <= longestName && ast.IsIdentifier(text) && !ast.IsReserved(text) && !misleads
}

// hashEnds gives the hashes of the first and the last word of a name.
func hashEnds(name string) (first, last Feature) {
	start := len(name) - 1
	for start > 0 && !startsWord(name, start) {
		start--
	}
	end := 1
	for end < len(name) && !startsWord(name, end) {
		end++
	}
	return hashText(name[:end]), hashText(name[start:])
}
