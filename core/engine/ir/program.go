package ir

// Lanes is the number of lanes in a block, on every back end.
const Lanes = 16

// Counters say where a kernel is. The first two are its place in the grid; a loop nested d deep counts with FirstLoop + d.
const (
	BlockCounter = iota
	CopyCounter
	FirstLoop
	Counters = 8
)

// Program is what a back end loads.
type Program struct {
	Buffers []*Buffer
	Kernels []*Kernel
}

// Buffer is an array of 32-bit words, zero when the program is loaded.
//
// A Local buffer is scratch space instead: each cell of the grid has its own, its contents last for one run of one kernel,
// and a lane touches only its own words (every Ref into it has Lane 1 and otherwise multiples of Lanes, with no Gather or
// Scatter). A GPU can therefore keep it in a thread's private memory.
type Buffer struct {
	Name  string
	Type  Type
	Words int
	Local bool
	// Indexed is set if kernels reach far into it only by Gather and Scatter.
	Indexed bool
}

// Ref is a word for each lane: lane l has the word Offset + l·Lane + Σ counter[i]·Strides[i] of Buffer.
// Lane is 1 for a feature of a [block][feature][lane] buffer and 0 for a word that all lanes share. Nothing is negative.
type Ref struct {
	Buffer  *Buffer
	Offset  int
	Lane    int
	Strides [Counters]int
}

// Plus is r moved on by some words.
func (r Ref) Plus(words int) Ref {
	r.Offset += words
	return r
}

// Rows is a sequence of Refs, Stride words apart.
type Rows struct {
	Ref
	Stride int
}

// Row is the i'th Ref.
func (r Rows) Row(i int) Ref { return r.Plus(i * r.Stride) }

// Kernel runs Body once for each cell of a grid of Blocks × Copies. No lane reads or writes a word that another lane of the
// same run writes, so cells and lanes may run in any order or at once.
type Kernel struct {
	Name           string
	Blocks, Copies int
	Body           []Step
}

// Step is a *Stage, a *Dense, a *Loop or a *Call.
type Step interface{ cost() int }

// Stage is straight-line code.
type Stage struct{ Code []Instr }

// Instr is an operation whose arguments are earlier instructions of its stage.
type Instr struct {
	Op   Op
	Type Type
	Imm  uint32
	Args [3]int
	Ref  Ref
	// Stable marks a Load whose words the stage does not write, so that it can be read again later.
	Stable bool
}

// Operands are the places of the instruction's arguments.
func (in *Instr) Operands() []int { return in.Args[:in.Op.Arity()] }

// Resident reports whether one read from memory gives the instruction's value at any point of its stage. A processor then need
// not keep it in a register.
func (in *Instr) Resident() bool {
	return in.Op == Const || in.Op == Lane || in.Op == Counter || in.Stable && in.Ref.Lane <= 1
}

// Dense computes, for each m below M, Out[m] = Start[m] + w(m,0)·In[0] + w(m,1)·In[1] + … + w(m,K−1)·In[K−1].
// It adds from the left and rounds each product and each sum. Out and In have Lane 1 and do not overlap.
type Dense struct {
	M, K    int
	Out, In Rows
	// Start is a bias (Lane 0), Out itself, or +0 where its Buffer is nil.
	Start Rows
	// w(m,k) is the shared word at Weights.Row(m).Plus(k·Column).
	Weights Rows
	Column  int
}

// Loop runs Body with Counter going from 0 to Count−1, or back if Reverse is set. Count is at least 1.
type Loop struct {
	Counter, Count int
	Reverse        bool
	// While, unless its Buffer is nil, is a Uint for each lane, read before each pass. Where it is zero, further passes
	// change nothing that matters, so a back end may stop them for that lane, or wait until the whole block agrees.
	While Ref
	// Usual is how many passes a loop with a While is expected to take, or 0 for all of them.
	Usual float64
	Body  []Step
}

// Call has the host act in the middle of a kernel, once for all its blocks. No back end sees one: package hosted cuts the kernel there.
type Call struct {
	// Do may read and write the buffers that are not Local.
	Do func(m Machine, blocks int) error
	// Close frees what Do has taken, when the machine is closed.
	Close func()
	Cost  int // for each lane, as if in operations
}

// Uncounted is the Counter of a Loop of one pass, which takes up no counter. With a While, it is a branch.
const Uncounted = -1

// Cost is the number of operations that one lane is expected to perform in steps.
func Cost(steps []Step) int {
	total := 0
	for _, step := range steps {
		total += step.cost()
	}
	return total
}

func (s *Stage) cost() int { return len(s.Code) }
func (d *Dense) cost() int { return d.M * (2*d.K + 1) }
func (c *Call) cost() int  { return c.Cost }

func (l *Loop) cost() int {
	if l.Usual > 0 {
		return int(l.Usual * float64(Cost(l.Body)))
	}
	return l.Count * Cost(l.Body)
}
