package modules

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"
)

// Page is what matters of an HTML file.
type Page struct {
	*File
	// Policies are those of its Content-Security-Policy tags. They are hostile.
	Policies []string
	// HasScripts says that it has JavaScript of its own, in a script tag or an event's attribute.
	HasScripts bool
}

// ReadPage takes any bytes.
func ReadPage(file *File, data []byte) Page {
	page, tokens, isInScript := Page{File: file}, html.NewTokenizer(bytes.NewReader(data)), false
	for tokens.Next() != html.ErrorToken {
		token, attributes := tokens.Token(), map[string]string{}
		for _, attribute := range token.Attr {
			attributes[attribute.Key] = attribute.Val
			page.HasScripts = page.HasScripts || strings.HasPrefix(attribute.Key, "on")
		}
		if token.Data == "meta" && strings.EqualFold(attributes["http-equiv"], "Content-Security-Policy") {
			page.Policies = append(page.Policies, strings.Join(strings.Fields(attributes["content"]), " "))
		}
		page.HasScripts = page.HasScripts || isInScript && token.Type == html.TextToken && strings.TrimSpace(token.Data) != ""
		isInScript = token.Type == html.StartTagToken && token.Data == "script"
	}
	return page
}
