package container

import (
	"path"
	"slices"
	"strings"
)

// A layout tells the apps in a package from the copies of Electron or NW.js around them, by the names alone.
type layout struct {
	// resources are the folders that hold an app and its extra files.
	resources []string
	// executables has the index of the runtime's executable, for each folder that holds a runtime.
	executables map[string]int
	members     []packedFile
}

// mostApps bounds the work for each name. An installer has one app for each architecture.
const mostApps = 16

// isAppName reports whether a path, in parts, is where a runtime looks for its app.
func isAppName(parts []string) bool {
	last := parts[len(parts)-1]
	isInResources := len(parts) > 1 && strings.EqualFold(parts[len(parts)-2], "resources")
	return strings.HasSuffix(last, ".asar") || last == "package.nw" || isInResources && (last == "app" || last == "app.nw")
}

// resourcesOf returns the folder of resources, if name is the mark of an app in one.
func resourcesOf(name string) (string, bool) {
	if isNW := path.Base(strings.TrimSuffix(name, "/package.json")) == "package.nw"; isNW {
		return strings.TrimSuffix(name, "/package.json"), true
	}
	for _, mark := range []string{"/app.asar", "/app/package.json", "/app.nw", "/app.nw/package.json"} {
		if folder, ok := strings.CutSuffix(name, mark); ok && strings.EqualFold(path.Base(folder), "resources") {
			return folder, !strings.Contains("/"+folder, "/node_modules/")
		}
	}
	return "", false
}

func layoutOf(members []packedFile) layout {
	l := layout{executables: map[string]int{}, members: members}
	for _, m := range members {
		if folder, ok := resourcesOf(m.Name); ok && !slices.Contains(l.resources, folder) && len(l.resources) < mostApps {
			l.resources, l.executables[path.Dir(folder)] = append(l.resources, folder), -1
		}
	}
	for i, m := range members {
		if isSnapshotName(m.Name) {
			l.chooseExecutable(path.Dir(m.Name), i)
		}
	}
	return l
}

// chooseExecutable takes the largest program beside a snapshot for the runtime. Without
// a snapshot there, a program is looked into like any other file.
func (l layout) chooseExecutable(folder string, snapshot int) {
	if known, isRuntime := l.executables[folder]; !isRuntime || known >= 0 {
		return
	}
	largest := snapshot
	for i, m := range l.members {
		extension := strings.ToLower(path.Ext(m.Name))
		isProgram := m.Mode.IsRegular() && (extension == ".exe" || extension == "")
		if isProgram && path.Dir(m.Name) == folder && (largest == snapshot || m.Size > l.members[largest].Size) {
			largest = i
		}
	}
	l.executables[folder] = largest
}

func isSnapshotName(name string) bool {
	base := strings.TrimPrefix(path.Base(name), "browser_")
	return strings.HasSuffix(base, ".bin") && (strings.HasPrefix(base, "v8_context_snapshot") || strings.HasPrefix(base, "snapshot_blob"))
}

// runtimeFolder returns the folder of the runtime that a name lies under, and the name in that.
func (l layout) runtimeFolder(name string) (folder, rest string, ok bool) {
	for _, resources := range l.resources {
		if folder = path.Dir(resources); folder == "." {
			return folder, name, true
		} else if rest, ok := strings.CutPrefix(name, folder+"/"); ok {
			return folder, rest, true
		}
	}
	return "", "", false
}

// The files of Chromium that Electron and NW.js ship. They are most of a package, and hold no cache of the app.
var (
	runtimeFolders = []string{"locales", "swiftshader", "Frameworks"}
	runtimeFiles   = []string{
		"*.pak", "icudtl.dat", "LICENSES.chromium.html", "chrome-sandbox", "chrome_crashpad_handler", "vk_swiftshader*",
		"d3dcompiler_*.dll", "dxcompiler.dll", "dxil.dll", "ffmpeg.dll", "libffmpeg.so", "libEGL.*", "libGLESv2.*",
		"vulkan-1.dll", "libvulkan.so*", "libvk_swiftshader.so", "nw.dll", "node.dll",
	}
)

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // the patterns are constant and valid
		return matches
	})
}

func (l layout) isRuntimePart(name string) bool {
	folder, rest, ok := l.runtimeFolder(name)
	if !ok || isNamedAsCache(name) {
		return false
	}
	if top, _, isDeeper := strings.Cut(rest, "/"); isDeeper {
		return slices.Contains(runtimeFolders, top)
	}
	executable := l.executables[folder]
	return isSnapshotName(rest) || matchesAny(runtimeFiles, rest) || executable >= 0 && l.members[executable].Name == name
}

// isPackaging reports whether a name in the folder of resources is put there by the tools, and is not the app's own.
func isPackaging(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	return matchesAny([]string{
		"app-update.yml", "elevate.exe", "package-type", "apparmor-profile", "default_app.asar", "electron.asar",
		"*.asar.unpacked", "*.lproj", "*.icns", "Assets.car", "inspector",
	}, top)
}

// isInstallerPart reports whether a name is one of NSIS's plug-ins or pictures.
func isInstallerPart(name string) bool { return path.Dir(name) == "$PLUGINSDIR" }
