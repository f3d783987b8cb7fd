package nvrtc

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/gpu-bridge/internal/driver"
	"github.com/rollscope/rollscope/gpu-bridge/internal/dynlib"
)

// pathVariable names the library or its folder. When it is set, nowhere else is searched.
const pathVariable = "ROLLSCOPE_NVRTC"

// Find loads the first NVRTC that can compile for a GPU of the given compute capability (90 for 9.0), under a driver of the
// given CUDA version (12040 for 12.4).
func Find(capability, driverVersion int) (*Compiler, *driver.Unusable) {
	return search(places(runtime.GOOS), capability, driverVersion)
}

// place is somewhere to look.
type place struct {
	pattern string // of a library's path, or a bare name for the system's loader
	shown   string
}

func places(goos string) []place {
	library, folders := "libnvrtc.so*", []string{"lib64", "lib"}
	wheels := []string{"lib/python3*/*-packages/nvidia/cu*/lib"} // cuda_nvrtc until version 12, then cu13
	known := []string{"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2"}
	toolkits := []string{"/usr/local/cuda", "/usr/local/cuda-*", "/opt/cuda"}
	if goos == "windows" {
		library, folders = "nvrtc64_*_0.dll", []string{"bin", "bin/x64", "Library/bin"}
		wheels = []string{"Lib/site-packages/nvidia/cu*/bin", "Lib/site-packages/nvidia/cu*/bin/x86_64", "Lib/site-packages/torch/lib"}
		known, toolkits = nil, []string{filepath.Join(os.Getenv("ProgramFiles"), "NVIDIA GPU Computing Toolkit/CUDA/v*")}
	}

	var all []place
	add := func(root string, below ...string) {
		for _, folder := range below {
			dir := filepath.Join(root, folder)
			if p := (place{filepath.Join(dir, library), dir}); filepath.IsAbs(dir) && !slices.Contains(all, p) {
				all = append(all, p)
			}
		}
	}
	if set := os.Getenv(pathVariable); set != "" {
		set, _ = filepath.Abs(set) // on failure it is nowhere, and is reported so
		if file, err := os.Stat(set); err == nil && !file.IsDir() {
			return []place{{set, set}}
		}
		add(set, append([]string{"."}, folders...)...)
		return all
	}
	for _, variable := range []string{"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"} {
		add(os.Getenv(variable), folders...)
	}
	for _, prefix := range pythonPrefixes() {
		add(prefix, wheels...)
	}
	for _, toolkit := range toolkits {
		add(toolkit, folders[:2]...)
	}
	for _, name := range known {
		all = append(all, place{name, "the system's library path"})
	}
	return all
}

// pythonPrefixes are where pip may have installed NVIDIA's wheels.
func pythonPrefixes() []string {
	prefixes := []string{os.Getenv("VIRTUAL_ENV"), os.Getenv("CONDA_PREFIX")}
	for _, name := range []string{"python3", "python"} {
		if path, err := exec.LookPath(name); err == nil {
			prefix := filepath.Dir(path)
			switch filepath.Base(prefix) {
			case "bin", "Scripts":
				prefix = filepath.Dir(prefix)
			case "shims": // pyenv's
				prefix = filepath.Join(filepath.Dir(prefix), "versions", "*")
			}
			prefixes = append(prefixes, prefix)
		}
	}
	if home, err := os.UserHomeDir(); err == nil {
		prefixes = append(prefixes, filepath.Join(home, ".local"))
	}
	return append(prefixes, "/usr/local")
}

// libraries lists the files of a place, each once however many links lead to it.
func (p place) libraries() []string {
	if !filepath.IsAbs(p.pattern) {
		return []string{p.pattern}
	}
	matches, _ := filepath.Glob(p.pattern) // a malformed pattern finds nothing
	var files []string
	for _, match := range matches {
		if file, err := filepath.EvalSymlinks(match); err == nil && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return files
}

func search(places []place, capability, driverVersion int) (*Compiler, *driver.Unusable) {
	var looked, refused []string
	for _, p := range places {
		looked = append(looked, p.shown)
		for _, path := range p.libraries() {
			c, err := load(path)
			if c == nil && !filepath.IsAbs(path) {
				continue
			}
			if err == nil {
				err = c.aim(capability, driverVersion)
			}
			if err == nil {
				return c, nil
			}
			if problem := path + " " + err.Error(); !slices.Contains(refused, problem) {
				refused = append(refused, problem)
			}
		}
	}
	major := driverVersion / 1000
	cure := fmt.Sprintf("Install NVRTC %d (`conda install -c conda-forge cuda-nvrtc=%[1]d`, NVIDIA's wheel or the CUDA toolkit), "+
		"or set %s to its folder", major, pathVariable)
	if refused != nil {
		return nil, &driver.Unusable{Reason: "no NVRTC fits: " + strings.Join(refused, "; "), Cure: cure + ", or change the driver"}
	}
	return nil, &driver.Unusable{Reason: "NVRTC was not found in " + strings.Join(slices.Compact(looked), ", "), Cure: cure}
}

func load(path string) (*Compiler, error) {
	library, err := dynlib.Open(path)
	if err != nil {
		return nil, fmt.Errorf("does not load (%w)", err)
	}
	c := &Compiler{api: &api{}, path: path}
	if err := library.Bind(c.api); err != nil {
		return c, fmt.Errorf("is older than 11.2, or is not NVRTC: %w", err)
	}
	if c.api.Version(&c.major, &c.minor) != success {
		return c, errors.New("is a stub for linking")
	}
	// NVRTC asks the loader for its other half by name, which fails outside the library path unless that is loaded already.
	for _, name := range []string{"libnvrtc-builtins.so.%d.%d", "nvrtc-builtins64_%d%d.dll"} {
		if filepath.IsAbs(path) {
			_, _ = dynlib.Open(filepath.Join(filepath.Dir(path), fmt.Sprintf(name, c.major, c.minor))) // Compile reports its lack
		}
	}
	return c, nil
}

// tegras are the architectures of Jetson and DRIVE modules. Their code runs on no other GPU, and they run no other's.
var tegras = []int{32, 53, 62, 72, 87, 101, 110}

// runs reports whether a GPU runs an architecture's code: its own, or an earlier one of the same major version.
func runs(capability, arch int) bool {
	if slices.Contains(tegras, capability) || slices.Contains(tegras, arch) {
		return arch == capability
	}
	return arch/10 == capability/10 && arch <= capability
}

// aim picks the newest architecture whose code the GPU runs.
func (c *Compiler) aim(capability, driverVersion int) error {
	if int(c.major) > driverVersion/1000 {
		return fmt.Errorf("is version %d.%d, and the driver runs only CUDA %d.%d", c.major, c.minor, driverVersion/1000, driverVersion%1000/10)
	}
	var n int32
	c.api.GetNumSupportedArchs(&n)
	archs := make([]int32, n+1)
	c.api.GetSupportedArchs(&archs[0])
	for _, arch := range archs[:n] {
		if runs(capability, int(arch)) {
			c.arch = max(c.arch, int(arch))
		}
	}
	if c.arch == 0 {
		return fmt.Errorf("is version %d.%d, which compiles for sm_%d to sm_%d and not for this GPU's sm_%d",
			c.major, c.minor, archs[0], slices.Max(archs), capability)
	}
	return nil
}
