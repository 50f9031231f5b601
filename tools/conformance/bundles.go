package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/restore/packages"
	"github.com/jscls/jscls/internal/testing/builders"
	"github.com/jscls/jscls/internal/testing/bundletest"
)

func init() {
	suites["bundles"] = func(s *session) { s.tryBundles(sampleApp) }
	suites["bundles-other-releases"] = func(s *session) { s.tryBundles(otherReleases) }
	suites["bundles-server"] = func(s *session) { s.tryBundles(serverApp) }
	suites["bundles-modified"] = (*session).modifiedBundles
	suites["bundles-obfuscated"] = (*session).obfuscatedBundles
}

// bundledApp is an app's sources with the packages that it is bundled with. Both count from testdata.
type bundledApp struct {
	name, sources, packages string
	// driver is the script that runs it, if it does not run by itself.
	driver []string
	// isInTable says that the built-in table has its releases, so that nothing may be listed as modified.
	isInTable bool
}

var (
	electronDriver = []string{"testdata/app/driver/drive.js"}
	sampleApp      = bundledApp{"app", "app", "app", electronDriver, true}
	otherReleases  = bundledApp{"other-releases", "app", "app/other-releases", electronDriver, false}
	serverApp      = bundledApp{"server", "bundles/server", "../tools/packages", nil, true}
)

func bundlings(app bundledApp) (all []builders.Bundling) {
	for _, bundler := range builders.Bundlers {
		for _, minify := range []bool{true, false} {
			all = append(all, builders.Bundling{Bundler: bundler, Minify: minify, Packages: app.packages})
		}
	}
	all = append(all, builders.Bundling{Bundler: "webpack", Minify: true, CommonJS: true, Packages: app.packages})
	return slices.DeleteFunc(all, func(how builders.Bundling) bool { return !isChosen(how.String()) })
}

func (app bundledApp) bundle(how builders.Bundling) (builders.Files, error) {
	return builders.Bundle(must(bundletest.Sources(filepath.Join("testdata", app.sources))), how)
}

// restoreAndRun writes a bundle and its tree under a folder, and reports how their behaviour differs.
func (s *session) restoreAndRun(app bundledApp, files builders.Files, folder string) (*bundletest.Restored, error) {
	must(0, os.RemoveAll(folder))
	must(0, bundletest.Write(filepath.Join(folder, "bundle"), files))
	restored, err := bundletest.Restore(s.Node, files)
	if err == nil {
		err = restored.WriteTree(filepath.Join(folder, "app"), filepath.Join(folder, "tree"))
	}
	if err != nil {
		return nil, err
	}
	want := must(bundletest.Run(append(app.driver, filepath.Join(folder, "bundle", bundletest.Entry))...))
	got, err := bundletest.Run(append(app.driver, filepath.Join(folder, "tree", bundletest.Entry))...)
	if err == nil && got != want {
		save(filepath.Join(folder, "want.txt"), want)
		save(filepath.Join(folder, "got.txt"), got)
		err = fmt.Errorf("the tree behaves differently: see %s", folder)
	}
	return restored, err
}

// tryBundles has no reference but the built-in table.
func (s *session) tryBundles(app bundledApp) {
	var total bundletest.Score
	tried, same, leastMoved := 0, 0, 100.0
	for _, how := range bundlings(app) {
		files, err := app.bundle(how)
		if err != nil {
			fmt.Printf("%s cannot bundle it: %.200q\n", how, err)
			continue
		}
		restored, err := s.restoreAndRun(app, files, s.work("bundles", app.name, how.String()))
		if tried++; err == nil {
			same++
		} else if fmt.Printf("%s: %v\n", how, err); restored == nil {
			continue
		}
		score := must(restored.Score(filepath.Join("testdata", app.packages)))
		printScore(how, score, app.isInTable)
		leastMoved = min(leastMoved, percent(score.Moved, score.PackageNodes))
		addScore(&total, score)
	}
	found := total.Large - len(total.Missed)
	s.target(tried > 0 && same == tried, "%d of %d trees behave as their bundles do", same, tried)
	s.target(leastMoved >= 95, "%.1f%% of the packages' code is moved out; at least %.1f%%", percent(total.Moved, total.PackageNodes), leastMoved)
	s.target(len(total.Taken) == 0, "%d of %d functions of the app are taken for a package's", len(total.Taken), total.AppFunctions)
	s.target(percent(found, total.Large) >= 90, "%d of %d packages over 5 KB are found", found, total.Large)
	s.target(percent(len(total.False), total.Listed) < 2, "%d of %d listed packages are false", len(total.False), total.Listed)
	// A release that the table lacks can differ from one that it has in nothing that is compared.
	s.target(len(total.WrongVersions) == 0 || !app.isInTable, "%d of %d claims of versions lack the true one", len(total.WrongVersions), total.Versioned)
	if app.isInTable {
		s.target(len(total.Modified) == 0, "%d functions are listed as modified", len(total.Modified))
	}
}

func addScore(total, s *bundletest.Score) {
	total.PackageNodes, total.Moved = total.PackageNodes+s.PackageNodes, total.Moved+s.Moved
	total.AppFunctions, total.Taken = total.AppFunctions+s.AppFunctions, append(total.Taken, s.Taken...)
	total.Large, total.Missed = total.Large+s.Large, append(total.Missed, s.Missed...)
	total.Listed, total.False = total.Listed+s.Listed, append(total.False, s.False...)
	total.Versioned, total.WrongVersions = total.Versioned+s.Versioned, append(total.WrongVersions, s.WrongVersions...)
	total.Modified = append(total.Modified, s.Modified...)
}

func printScore(how builders.Bundling, s *bundletest.Score, withModified bool) {
	fmt.Printf("%-28s %5.1f%% moved, %d packages, %d with versions, %d modified; the map bears out %d of %d names\n",
		how, percent(s.Moved, s.PackageNodes), s.Listed, s.Versioned, len(s.Modified), s.Named-len(s.WrongNames), s.Named)
	var stayed []string
	for _, name := range slices.SortedFunc(maps.Keys(s.Stayed), func(a, b string) int { return cmp.Compare(s.Stayed[b], s.Stayed[a]) }) {
		if share := percent(s.Stayed[name], s.PackageNodes); share >= 0.1 {
			stayed = append(stayed, fmt.Sprintf("%s %.1f%%", name, share))
		}
	}
	printSome("stayed", stayed)
	printSome("taken", s.Taken)
	printSome("missed", s.Missed)
	printSome("false", s.False)
	printSome("wrong version", s.WrongVersions)
	if withModified {
		printSome("modified", s.Modified)
	}
}

func printSome(what string, list []string) {
	if len(list) > 0 {
		fmt.Printf("    %s: %s\n", what, strings.Join(list[:min(len(list), *top)], "; "))
	}
}

// modifiedBundles adds to 200 functions of each bundle at once. The reference is the folder that was bundled.
func (s *session) modifiedBundles() {
	const count = 200
	installed := must(packages.FilesIn(filepath.Join("testdata", sampleApp.packages)))
	exact := packages.NewSource(packages.FromFolder, func() []packages.File { return installed })
	var added, modified, own, untouched int
	for _, how := range bundlings(sampleApp) {
		restored := must(bundletest.Restore(s.Node, must(sampleApp.bundle(how)), exact))
		wronglyModified := bundletest.Modified(restored.Bundle)
		changed, additions, err := restored.Add(count, uint64(*firstSeed))
		must(0, err)
		fate := must(must(bundletest.Restore(s.Node, changed, exact)).FateOf(additions))
		fmt.Printf("%-28s %d of %d are modified\n", how, fate.Modified, len(additions))
		printSome("untouched", wronglyModified)
		printSome("the app's own", fate.Own)
		printSome("hidden", fate.Hidden)
		added, modified, own, untouched = added+len(additions), modified+fate.Modified, own+len(fate.Own), untouched+len(wronglyModified)
	}
	s.target(added > 0 && modified == added, "%d of %d additions are modified; %d count as the app's own", modified, added, own)
	s.target(untouched == 0, "%d functions of the untouched bundles are modified", untouched)
}

// obfuscatedBundles compares with the same bundle before the obfuscator, since that writes no map of both steps.
func (s *session) obfuscatedBundles() {
	tried, same, found, wanted := 0, 0, 0, 0
	for _, how := range bundlings(sampleApp) {
		if !how.Minify {
			continue
		}
		files := must(sampleApp.bundle(how))
		plain := must(bundletest.Restore(s.Node, files)).Bundle
		files[bundletest.Entry] = must(builders.Build(files[bundletest.Entry], builders.Obfuscator(releaseFor(tried), "default", *firstSeed)))
		restored, err := s.restoreAndRun(sampleApp, files, s.work("bundles", "obfuscated", how.String()))
		if tried, wanted = tried+1, wanted+len(plain.Packages); err == nil {
			same++
		} else {
			fmt.Printf("%s: %v\n", how, err)
		}
		if restored != nil && restored.Bundle != nil {
			b := restored.Bundle
			found += min(len(b.Packages), len(plain.Packages))
			fmt.Printf("%-28s %d of %d modules, %d of %d packages\n", how, len(b.Modules), len(plain.Modules), len(b.Packages), len(plain.Packages))
			printSome("modified", bundletest.Modified(b))
		}
	}
	s.target(tried > 0 && same == tried, "%d of %d trees behave as their bundles do", same, tried)
	s.target(percent(found, wanted) >= 90, "%d packages are found, and %d without the obfuscator", found, wanted)
}
