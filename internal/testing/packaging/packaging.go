// Package packaging wraps a folder as apps are shipped, with the real tools. It is for tests and benchmarks.
package packaging

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// A Recipe is a shell script that packs the folder $APP into the file $OUT. It runs in an empty folder.
type Recipe string

// NSISScript makes an installer of one section, with those instructions.
func NSISScript(settings, files string) Recipe {
	return Recipe(fmt.Sprintf(`cat > setup.nsi <<END
%s
OutFile "$OUT"
Section
%s
SectionEnd
END
LC_ALL=C.UTF-8 makensis -V1 -NOCD setup.nsi`, settings, files))
}

// NSISAround7z is laid out as electron-builder's installers are.
func NSISAround7z(settings, options string) Recipe {
	return Recipe(`(here=$PWD; cd "$APP" && 7z a -bso0 `+options+` "$here/app-64.7z" .)`+"\n") +
		NSISScript("Unicode true\n"+settings, `InitPluginsDir`+"\n"+`File /oname=\$PLUGINSDIR\\app-64.7z app-64.7z`)
}

// NSIS installs the files one by one.
func NSIS(settings string) Recipe {
	return NSISScript(settings, `SetOutPath \$INSTDIR`+"\n"+`File /r "$APP/*"`)
}

// SevenZip makes a 7z archive.
func SevenZip(options string) Recipe {
	return Recipe(`here=$PWD; cd "$APP" && 7z a -bso0 -snl ` + options + ` "$here/a.7z" . && mv "$here/a.7z" "$OUT"`)
}

// Zip makes a zip archive that keeps links.
func Zip(options string) Recipe {
	return Recipe(`here=$PWD; cd "$APP" && zip -qry ` + options + ` "$here/a.zip" . && mv "$here/a.zip" "$OUT"`)
}

// Tar makes a tar archive.
func Tar(options string) Recipe { return Recipe(`tar -C "$APP" ` + options + ` -cf "$OUT" .`) }

// Debian makes a package that installs to /opt/App.
func Debian(compression string) Recipe {
	return Recipe(`mkdir -p p/DEBIAN p/opt p/usr/share/doc/app && cp -a "$APP" p/opt/App && echo text > p/usr/share/doc/app/copyright
printf 'Package: app\nVersion: 1\nArchitecture: all\nMaintainer: none\nDescription: test\n' > p/DEBIAN/control
chmod 755 p/DEBIAN && dpkg-deb -Z` + compression + ` --build p "$OUT"`)
}

// SquashFS makes an image, which is what a snap is.
func SquashFS(options string) Recipe {
	return Recipe(`mksquashfs "$APP" "$OUT" -quiet -no-progress -noappend ` + options)
}

// AppImage puts an image behind a program.
func AppImage(options string) Recipe {
	return SquashFS(options) + `; cat /bin/true "$OUT" > joined && mv joined "$OUT"`
}

// Pack follows the recipe. Both paths are absolute.
func (r Recipe) Pack(app, out string) error {
	work, err := os.MkdirTemp("", "packaging")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(work) }()
	command := exec.Command("sh", "-ec", string(r))
	command.Dir, command.Env = work, append(os.Environ(), "APP="+app, "OUT="+out)
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", r, err, output)
	}
	return nil
}

// Asar packs a folder. The files whose names end in one of unpacked go to the .unpacked folder beside out.
func Asar(folder, out string, unpacked ...string) error {
	type node = map[string]any
	top, data := node{}, []byte(nil)
	folders := map[string]node{".": top}
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		parent, source := folders[filepath.Dir(name)], filepath.Join(folder, name)
		if entry.IsDir() {
			folders[name] = node{}
			parent[entry.Name()] = node{"files": folders[name]}
			return nil
		}
		if target, err := os.Readlink(source); err == nil {
			parent[entry.Name()] = node{"link": filepath.Join(filepath.Dir(name), target)}
			return nil
		}
		content, err := os.ReadFile(source)
		for _, ending := range unpacked {
			if err == nil && strings.HasSuffix(name, ending) {
				parent[entry.Name()] = node{"size": len(content), "unpacked": true}
				return WriteFile(filepath.Join(out+".unpacked", name), content)
			}
		}
		parent[entry.Name()] = node{"size": len(content), "offset": strconv.Itoa(len(data))}
		data = append(data, content...)
		return err
	})
	if err != nil {
		return err
	}
	index, _ := json.Marshal(node{"files": top}) // has only strings and numbers
	size := uint32(len(index)+3) &^ 3
	header, _ := binary.Append(nil, binary.LittleEndian, []uint32{4, size + 8, size + 4, uint32(len(index))})
	header = append(append(header, index...), make([]byte, int(size)-len(index))...)
	return WriteFile(out, append(header, data...))
}

// WriteFile also makes the file's folders.
func WriteFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}
