package main

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// The extension's pages have no address, so their pictures go inside them, and links to other pages become text.
// vsce takes only pictures with an address, so they are put in after it has packed.

var (
	picture      = regexp.MustCompile(`!\[([^\]]*)\]\(([^):]+\.png)\)`)
	relativeLink = regexp.MustCompile(`!?\[([^\]]*)\]\([^):]*\)`)
)

func withoutLinks(page string) error {
	text, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	return os.WriteFile(page, relativeLink.ReplaceAll(text, []byte("$1")), 0o644)
}

func readmeWithPictures() ([]byte, error) {
	text, err := os.ReadFile(filepath.Join(extensionDir, "README.md"))
	text = picture.ReplaceAllFunc(text, func(link []byte) []byte {
		parts := picture.FindSubmatch(link)
		image, readErr := os.ReadFile(filepath.Join(extensionDir, string(parts[2])))
		err = errors.Join(err, readErr)
		return []byte("![" + string(parts[1]) + "](data:image/png;base64," + base64.StdEncoding.EncodeToString(image) + ")")
	})
	return relativeLink.ReplaceAll(text, []byte("$1")), err
}

func addPictures(vsix string) error {
	readme, err := readmeWithPictures()
	if err != nil {
		return err
	}
	packed, err := os.ReadFile(vsix)
	if err != nil {
		return err
	}
	old, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return err
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, file := range old.File {
		var content io.Writer
		if !strings.EqualFold(file.Name, "extension/readme.md") {
			err = archive.Copy(file)
		} else if content, err = archive.Create(file.Name); err == nil {
			_, err = content.Write(readme)
		}
		if err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), os.WriteFile(vsix, out.Bytes(), 0o644))
}
