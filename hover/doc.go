// Package hover explains a cache's tags, header fields, objects, fields and
// opcodes, as Markdown. Text from a cache appears only inside code spans.
package hover
