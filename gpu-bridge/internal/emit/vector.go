package emit

import "fmt"

const components = "xyzw"

// aligned reports whether a is a multiple of width words wherever the thread is in the product. Every array starts on a
// multiple of four.
func (p *product) aligned(a address, width int) bool {
	steps := map[string]int{"slot": p.tileLanes, "lane": p.tileLanes, "row": p.tileRows, "k": p.chunk}
	for _, t := range a.terms {
		if t.stride*max(steps[t.variable], 1)%width != 0 {
			return false
		}
	}
	return a.offset%width == 0
}

// vector names the width words from a on as one value.
func vector(a address, width int, qualifier string) string {
	space := "GLOBAL"
	if a.array == sharedArray {
		space = "SHARED"
	}
	return fmt.Sprintf("*(%s%s float%d *)&%s", qualifier, space, width, a)
}

// load reads words, as vectors wherever they are neighbours and aligned, and returns a name for each.
func (p *product) load(words []address) []string {
	wanted := map[string]bool{}
	for _, a := range words {
		wanted[a.String()] = true
	}
	next := func(a address, words int) string {
		a.offset += words
		return a.String()
	}
	fits := func(a address, width int) bool {
		for i := range width {
			if !wanted[next(a, i)] {
				return false
			}
		}
		return p.aligned(a, width)
	}

	loaded := map[string]string{}
	names := make([]string, len(words))
	for i, a := range words {
		if loaded[a.String()] == "" {
			name, width := fmt.Sprintf("x%d", p.vectors), 4
			p.vectors++
			for width > 1 && !fits(a, width) {
				width /= 2
			}
			if width == 1 {
				p.line("const float %s = %s;", name, a)
				loaded[a.String()] = name
			} else {
				p.line("const float%d %s = %s;", width, name, vector(a, width, "const "))
				for j := range width {
					loaded[next(a, j)] = name + "." + components[j:j+1]
				}
			}
		}
		names[i] = loaded[a.String()]
	}
	return names
}

// store writes a row of the tile to neighbouring words.
func (p *product) store(words []address, row int) {
	width := len(words)
	if width == 1 || !p.aligned(words[0], width) {
		for lane, a := range words {
			p.line("%s = %s;", a, sum(row, lane))
		}
		return
	}
	p.line("float%d out;", width)
	for lane := range words {
		p.line("out.%c = %s;", components[lane], sum(row, lane))
	}
	p.line("%s = out;", vector(words[0], width, ""))
}
