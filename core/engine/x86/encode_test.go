package x86

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var (
	names64 = strings.Fields("rax rcx rdx rbx rsp rbp rsi rdi r8 r9 r10 r11 r12 r13")
	names32 = strings.Fields("eax ecx edx ebx esp ebp esi edi r8d r9d r10d r11d r12d r13d")
	disps   = []int{0, 4, -4, 64, 127, 128, -128, 508, 512, -512, -516, 8128, 8192, -8192, -8256, 1 << 30}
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
	file := filepath.Join(t.TempDir(), "code")
	if err := os.WriteFile(file, l.code, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := exec.LookPath("objdump"); err != nil {
		t.Skip("needs GNU objdump")
	}
	out, err := exec.Command("objdump", "-D", "-b", "binary", "-m", "i386:x86-64", "-M", "intel", "--no-show-raw-insn", file).Output()
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for line := range strings.Lines(string(out)) {
		if _, text, ok := strings.Cut(line, ":\t"); ok {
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

func spell(o operand) string {
	index := ""
	if o.indexed {
		index = "+rax*4"
	}
	return fmt.Sprintf("[%s%s%+#x]", names64[o.register], index, o.disp)
}

func eachAddress(f func(operand)) {
	for base := range gpr(len(names64)) {
		for _, disp := range disps {
			f(at(base, disp))
		}
	}
}

func TestVectorEncodingsMatchObjdump(t *testing.T) {
	// In a pattern, R is the register field, V the second operand and M the last; K is a mask register.
	type form struct {
		op           vop
		immediate    []byte
		avx2, avx512 string
	}
	same := func(op vop, pattern string) form { return form{op, nil, pattern, pattern} }
	forms := []form{
		same(vload, "vmovups R,M"), same(vsqrtps, "vsqrtps R,M"), same(vcvtdq2ps, "vcvtdq2ps R,M"), same(vcvttps2dq, "vcvttps2dq R,M"),
		same(vaddps, "vaddps R,V,M"), same(vsubps, "vsubps R,V,M"), same(vmulps, "vmulps R,V,M"), same(vdivps, "vdivps R,V,M"),
		same(vminps, "vminps R,V,M"), same(vmaxps, "vmaxps R,V,M"), same(vandps, "vandps R,V,M"), same(vorps, "vorps R,V,M"),
		same(vxorps, "vxorps R,V,M"), same(vpaddd, "vpaddd R,V,M"), same(vpsubd, "vpsubd R,V,M"), same(vpmulld, "vpmulld R,V,M"),
		same(vpminud, "vpminud R,V,M"), same(vstore, "vmovups M,R"),
		same(vunpcklps, "vunpcklps R,V,M"), same(vunpckhps, "vunpckhps R,V,M"),
		{vshufps, []byte{0x44}, "vshufps R,V,M,0x44", "vshufps R,V,M,0x44"},
		{vroundps, []byte{roundDown}, "vroundps R,M,0x9", "vrndscaleps R,M,0x9"},
		{vcmpps, []byte{isEqual}, "vcmpeqps R,V,M", "vcmpeqps K,V,M"},
		{vcmpps, []byte{isLess}, "vcmplt_oqps R,V,M", "vcmplt_oqps K,V,M"},
		{vcmpps, []byte{isLessEq}, "vcmple_oqps R,V,M", "vcmple_oqps K,V,M"},
		{vpcmpeqd, nil, "vpcmpeqd R,V,M", "vpcmpeqd K,V,M"},
		{vblendvps, []byte{13 << 4}, "vblendvps R,V,M,ymm13", ""},
		{vpternlogd, []byte{firstChooses}, "", "vpternlogd R,V,M,0xca"},
	}
	for width, prefix := range map[Width]string{AVX2: "ymm", AVX512: "zmm"} {
		l := &listing{assembler: assembler{width: width}}
		registers := vreg(2 * width.lanes())
		name := func(r vreg) string { return fmt.Sprint(prefix, r) }
		for _, f := range forms {
			pattern := map[Width]string{AVX2: f.avx2, AVX512: f.avx512}[width]
			if pattern == "" {
				continue
			}
			write := func(reg, second vreg, rm operand, text string) {
				if strings.Contains(pattern, "K") {
					reg = maskRegister
				}
				if !strings.Contains(pattern, "V") {
					second = 0
				}
				l.vector(f.op, reg, second, rm, f.immediate...)
				l.expect("%s", strings.NewReplacer("R", name(reg), "V", name(second), "M", text, "K", "k1").Replace(pattern))
			}
			for r := range registers {
				last := (7*r + 3) % registers
				write(r, (5*r+1)%registers, direct(last), name(last))
			}
			eachAddress(func(o operand) {
				write(registers-1, 2, o, strings.ToUpper(prefix)+"WORD PTR "+spell(o))
				if o.broadcast = true; width == AVX512 && f.op != vload && f.op != vstore {
					write(3, registers-2, o, "DWORD BCST "+spell(o))
				}
			})
		}
		for r := range registers {
			from := (3*r + 1) % registers
			l.vector(vpshiftd, shiftLeft, r, direct(from), 5)
			l.expect("vpslld %s,%s,0x5", name(r), name(from))
			l.vector(vpshiftd, shiftRight, r, direct(from), 31)
			l.expect("vpsrld %s,%s,0x1f", name(r), name(from))
			if width == AVX512 {
				l.vector(vpmovm2d, r, 0, direct(maskRegister))
				l.expect("vpmovm2d %s,k1", name(r))
			}
			eachAddress(func(o operand) {
				l.vector(vextract128, r, 0, o, 1)
				l.expect("%s XMMWORD PTR %s,%s,0x1", map[Width]string{AVX2: "vextractf128", AVX512: "vextractf32x4"}[width], spell(o), name(r))
				l.vector(vinsert128, r, r, o, 1)
				l.expect("%s %s,%[2]s,XMMWORD PTR %s,0x1", map[Width]string{AVX2: "vinsertf128", AVX512: "vinsertf32x4"}[width], name(r), spell(o))
				l.prefetchToWrite(o)
				l.expect("prefetchw BYTE PTR %s", spell(o))
				o.broadcast = true
				l.fetch(r, o)
				l.expect("vbroadcastss %s,DWORD PTR %s", name(r), spell(o))
			})
		}
		l.check(t)
	}
}

func TestScalarEncodingsMatchObjdump(t *testing.T) {
	l := &listing{}
	wide := func(r gpr, o operand, text string) {
		for op, mnemonic := range map[sop]string{load64: "mov", add64: "add", or64: "or"} {
			l.scalar(op, r, o)
			l.expect("%s %s,%s", mnemonic, names64[r], text)
		}
		l.multiply(r, o, 1<<20)
		l.expect("imul %s,%s,0x100000", names64[r], text)
		l.set(o, 7)
		l.expect("mov %s,0x7", text)
		l.add(o, -1)
		l.expect("add %s,0xffffffffffffffff", text)
		l.compare(o, 500)
		l.expect("cmp %s,0x1f4", text)
	}
	for r := range gpr(len(names64)) {
		for other := range gpr(len(names64)) {
			wide(r, direct(other), names64[other])
		}
		eachAddress(func(o operand) {
			wide(r, o, "QWORD PTR "+spell(o))
			for _, o.indexed = range []bool{false, true} {
				l.scalar(load32, r, o)
				l.expect("mov %s,DWORD PTR %s", names32[r], spell(o))
				l.scalar(store32, r, o)
				l.expect("mov DWORD PTR %s,%s", spell(o), names32[r])
			}
		})
	}
	forward := l.jump(zero, 0)
	l.jump(notZero, 16)
	l.retarget(forward)
	l.expect("je %#x", len(l.code))
	l.expect("jne 0x10")
	l.ret()
	l.expect("ret")
	l.check(t)
}
