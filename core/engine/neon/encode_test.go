package neon

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// listing pairs each instruction with the text that GNU objdump should give for it.
type listing struct {
	assembler
	want []string
}

func (l *listing) expect(format string, args ...any) {
	l.want = append(l.want, fmt.Sprintf(format, args...))
}

func (l *listing) check(t *testing.T) {
	t.Helper()
	const objdump = "aarch64-linux-gnu-objdump"
	if _, err := exec.LookPath(objdump); err != nil {
		t.Skip("needs Debian's binutils-aarch64-linux-gnu")
	}
	file := filepath.Join(t.TempDir(), "code")
	if err := os.WriteFile(file, l.code, 0o600); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command(objdump, "-D", "-b", "binary", "-m", "aarch64", "-M", "no-aliases", "--no-show-raw-insn", file).Output()
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for line := range strings.Lines(string(out)) {
		if _, text, ok := strings.Cut(line, ":\t"); ok {
			text, _, _ = strings.Cut(text, "//")
			got = append(got, strings.Join(strings.Fields(text), " "))
		}
	}
	for i, want := range l.want {
		if i >= len(got) || got[i] != want {
			t.Fatalf("instruction %d: want %q, objdump reads %q", i, want, got[min(i, len(got)):min(i+1, len(got))])
		}
	}
	if len(got) != len(l.want) {
		t.Errorf("objdump reads %d instructions, want %d", len(got), len(l.want))
	}
}

func TestVectorEncodingsMatchObjdump(t *testing.T) {
	// In a pattern, D is the destination's number, N the first operand's and M the second's.
	patterns := map[vop]string{
		fmulWord: "fmul vD.4s, vN.4s, vM.s[0]", umaxv: "umaxv sD, vN.4s", dupWord: "dup vD.4s, vN.s[0]", zeros: "movi vD.4s, #0x0",
	}
	for operands, names := range map[string]map[vop]string{
		" vD.4s, vN.4s, vM.4s": {
			fadd: "fadd", fsub: "fsub", fmul: "fmul", fdiv: "fdiv", fcmeq: "fcmeq", fcmge: "fcmge", fcmgt: "fcmgt",
			add: "add", sub: "sub", mul: "mul", umin: "umin", cmeq: "cmeq", zip1: "zip1", zip2: "zip2",
		},
		" vD.16b, vN.16b, vM.16b": {and: "and", orr: "orr", eor: "eor", bsl: "bsl", bit: "bit", bif: "bif"},
		" vD.4s, vN.4s":           {fsqrt: "fsqrt", fneg: "fneg", fabs: "fabs", frintm: "frintm", scvtf: "scvtf", fcvtzs: "fcvtzs"},
	} {
		for op, name := range names {
			patterns[op] = name + operands
		}
	}
	l := &listing{}
	for r := range vreg(32) {
		n, m, x := (3*r+1)%32, (5*r+2)%32, gpr(r%28)
		for op, pattern := range patterns {
			used := func(letter string, r vreg) vreg { return r * vreg(strings.Count(pattern, letter)) }
			l.vector(op, r, used("N", n), used("M", m))
			l.expect("%s", strings.NewReplacer("D", fmt.Sprint(r), "N", fmt.Sprint(n), "M", fmt.Sprint(m)).Replace(pattern))
		}
		bits := uint32(max(r, 1))
		l.shiftLeft(r, n, bits)
		l.expect("shl v%d.4s, v%d.4s, #%d", r, n, bits)
		l.shiftRight(r, n, bits)
		l.expect("ushr v%d.4s, v%d.4s, #%d", r, n, bits)
		l.spread(r, x)
		l.expect("dup v%d.4s, w%d", r, x)
		for lane := range lanes {
			l.extract(x, n, lane)
			l.expect("umov w%d, v%d.s[%d]", x, n, lane)
			for op, name := range map[laneOp]string{loadLane: "ld1", storeLane: "st1"} {
				l.lane(op, r, lane, x)
				l.expect("%s {v%d.s}[%d], [x%d]", name, r, lane, x)
				l.laneAndStep(op, r, lane, x, 27-x)
				l.expect("%s {v%d.s}[%d], [x%d], x%d", name, r, lane, x, 27-x)
			}
		}
		for op, name := range map[access]string{loadVector: "ldr q", storeVector: "str q", loadWord: "ldr s", loadGeneral: "ldr x"} {
			for _, count := range []int{1, 2048, 4095} {
				l.memory(op, uint8(r%31), x, count*op.size)
				l.expect("%s%d, [x%d, #%d]", name, r%31, x, count*op.size)
			}
		}
	}
	l.check(t)
}

func TestGeneralEncodingsMatchObjdump(t *testing.T) {
	l := &listing{}
	for r := range lastFree + 1 {
		n, m := (3*r+1)%28, (5*r+2)%28
		l.set(r, 0xfedc)
		l.expect("movz x%d, #0xfedc", r)
		l.set(r, -1)
		l.expect("movn x%d, #0x0", r)
		l.set(r, -0x12345679)
		l.expect("movn x%d, #0x5678", r)
		l.expect("movk x%d, #0xedcb, lsl #16", r)
		l.offset(r, n, 0)
		l.expect("add x%d, x%d, #0x0", r, n)
		l.offset(r, r, 0)
		l.offset(r, n, -0xfff)
		l.expect("sub x%d, x%d, #0xfff", r, n)
		l.offset(r, n, 0xabc123)
		l.expect("add x%d, x%d, #0xabc, lsl #12", r, n)
		l.expect("add x%d, x%[1]d, #0x123", r)
		l.offset(r, n, -0x5000)
		l.expect("sub x%d, x%d, #0x5, lsl #12", r, n)
		l.offset(r, n, 0x70000001)
		l.expect("movz x17, #0x1")
		l.expect("movk x17, #0x7000, lsl #16")
		l.expect("add x%d, x%d, x17", r, n)
		l.addShifted(r, n, m, int(r)+1)
		l.expect("add x%d, x%d, x%d, lsl #%d", r, n, m, r+1)
		l.addProduct(r, n, m, 27-r)
		l.expect("madd x%d, x%d, x%d, x%d", r, m, 27-r, n)
		l.compare(r, 4095)
		l.expect("subs xzr, x%d, #0xfff", r)
		l.compare(r, 4096)
		l.expect("movz x17, #0x1000")
		l.expect("subs xzr, x%d, x17", r)
	}
	arrive := l.jumpAhead(equal)
	l.expect("b.ne %#x", len(l.code))
	l.jumpBack(notEqual, 16)
	arrive()
	l.expect("b %#x", len(l.code))
	l.expect("b.ne 0x10")
	// objdump passes over the zeros.
	l.code = append(l.code, make([]byte, nearJump-len(l.code))...)
	l.jumpBack(equal, 0)
	l.expect("b.eq 0x0")
	l.jumpBack(notEqual, 0)
	l.expect("b.eq %#x", len(l.code))
	l.expect("b 0x0")
	l.ret()
	l.expect("ret")
	l.check(t)
}
