// Package graph draws a process in BPMN's shapes, as SVG or as a Mermaid flowchart.
//
// The layout follows the tree of activities, from top to bottom. Each activity is a block that knows how far it reaches
// on either side of the line of flow, so blocks never meet. Only links ignore the tree; they are routed afterwards,
// through the room that is left. One process always gives the same bytes.
package graph

import "github.com/segno/segno/dsl"

// SVG returns a picture of p that can stand alone or be put in a page. It has no script, style or id: its colours are
// presentation attributes, which any stylesheet overrides. What is drawn for an activity is in a group with
//
//	class           "activity", "kind-" and its keyword, and "tone-" and its family of colours
//	data-activity   its ID
//	data-scope      the ID of an implicit scope that has no shape but this one, if there is such a scope
//	data-x, data-y  a corner on which a count may be centred
func SVG(p *dsl.Process) []byte { return layOut(p).svg(p) }
