package nvrtc

import (
	"regexp"
	"strconv"
)

// Usage is what each thread of a kernel takes.
type Usage struct {
	Registers  int
	StackBytes int
	SpillBytes int // stored for want of registers
}

var usageReport = regexp.MustCompile(`(?s)Compiling entry function '(\w+)'.*?(\d+) bytes stack frame, (\d+) bytes spill stores.*?Used (\d+) registers`)

// readUsage reads the assembler's report.
func readUsage(log string) map[string]Usage {
	usage := map[string]Usage{}
	for _, match := range usageReport.FindAllStringSubmatch(log, -1) {
		number := func(i int) int {
			n, _ := strconv.Atoi(match[i]) // the pattern allows only digits
			return n
		}
		usage[match[1]] = Usage{StackBytes: number(2), SpillBytes: number(3), Registers: number(4)}
	}
	return usage
}
