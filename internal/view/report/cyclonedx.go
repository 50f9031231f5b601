package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	cdx "github.com/CycloneDX/cyclonedx-go"
	"github.com/package-url/packageurl-go"

	"github.com/jscls/jscls/internal/app/inventory"
	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/base/safetext"
)

// CycloneDX writes the packages of an app as a bill of materials. version is that of jscls.
func CycloneDX(w io.Writer, files []*inventory.File, unread []modules.Unread, version string) error {
	components, properties := []cdx.Component{}, []cdx.Property{}
	for _, file := range files {
		for _, p := range file.Packages {
			component := componentOf(&p, AppStyle{}.origin(file.File).String())
			component.BOMRef = fmt.Sprint("package-", len(components)+1)
			components = append(components, component)
		}
	}
	for _, u := range unread {
		properties = append(properties, cdx.Property{Name: "jscls:unread", Value: safetext.Line(u.Error())})
	}
	bom := cdx.NewBOM()
	tool := cdx.Component{Type: cdx.ComponentTypeApplication, Name: "jscls", Version: version}
	bom.Metadata = &cdx.Metadata{Tools: &cdx.ToolsChoice{Components: &[]cdx.Component{tool}}, Properties: &properties}
	// A package that no reference has cannot be told from the app's own code.
	bom.Components, bom.Compositions = &components, &[]cdx.Composition{{Aggregate: cdx.CompositionAggregateUnknown}}
	return cdx.NewBOMEncoder(w, cdx.BOMFileFormatJSON).SetPretty(true).EncodeVersion(bom, cdx.SpecVersion1_6)
}

// componentOf has a version only if one alone fits, and says whether that is known or a likeness.
func componentOf(p *inventory.Package, location string) cdx.Component {
	c := cdx.Component{Type: cdx.ComponentTypeLibrary, Name: safetext.Line(p.Name)}
	if scope, name, isScoped := strings.Cut(c.Name, "/"); isScoped {
		c.Group, c.Name = scope, name
	}
	basis := "unknown"
	if len(p.Versions) == 1 {
		if c.Version, basis = safetext.Line(p.Versions[0]), "likeness"; p.IsVersionKnown() {
			basis = "known"
		}
	}
	c.PackageURL = packageurl.NewPackageURL(packageurl.TypeNPM, c.Group, c.Name, c.Version, nil, "").ToString()
	c.Evidence = &cdx.Evidence{Occurrences: &[]cdx.EvidenceOccurrence{{Location: location}}}
	properties := []cdx.Property{{Name: "jscls:version", Value: basis}, {Name: "jscls:bytes", Value: strconv.Itoa(p.Size)}}
	for _, version := range p.Versions {
		properties = append(properties, cdx.Property{Name: "jscls:fits", Value: safetext.Line(version)})
	}
	if len(p.Modified) > 0 {
		properties = append(properties, cdx.Property{Name: "jscls:modified", Value: strconv.Itoa(len(p.Modified))})
	}
	c.Properties = &properties
	return c
}
