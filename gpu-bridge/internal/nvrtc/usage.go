package nvrtc

import (
	"regexp"
	"strconv"
	"strings"
)

// Usage is what each thread of a kernel takes.
type Usage struct {
	Registers  int
	StackBytes int // summed over the kernel and the functions that it calls
	SpillBytes int // stored for want of registers, summed likewise
}

var (
	entryReport    = regexp.MustCompile(`(?s)^'(\w+)'.*?Used (\d+) registers`)
	functionReport = regexp.MustCompile(`(\d+) bytes stack frame, (\d+) bytes spill stores`)
)

// readUsage reads the assembler's report, in which the functions that an entry point calls follow it.
func readUsage(log string) map[string]Usage {
	number := func(digits string) int {
		n, _ := strconv.Atoi(digits)
		return n
	}
	usage := map[string]Usage{}
	for section := range strings.SplitSeq(log, "Compiling entry function ") {
		if entry := entryReport.FindStringSubmatch(section); entry != nil {
			u := Usage{Registers: number(entry[2])}
			for _, function := range functionReport.FindAllStringSubmatch(section, -1) {
				u.StackBytes += number(function[1])
				u.SpillBytes += number(function[2])
			}
			usage[entry[1]] = u
		}
	}
	return usage
}
