package policy

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Check reports a policy whose parts do not fit together, that holds a number that is not finite, or that is too large.
func (p *Policy) Check() error {
	parameters := 0
	err := checkNetwork("policy", p.Normaliser, p.Layers, &parameters)
	if err == nil && p.Encoder != nil {
		err = checkNetwork("encoder", p.Encoder.Normaliser, p.Encoder.Layers, &parameters)
	}
	if err == nil {
		err = p.Definition().check()
	}
	return err
}

func checkNetwork(name string, n *Normaliser, layers []Layer, parameters *int) error {
	if len(layers) == 0 {
		return errors.New("the " + name + " has no layers")
	}
	for i, l := range layers {
		switch *parameters += len(l.Weights) + len(l.Bias); {
		case l.In < 1 || l.Out < 1 || len(l.Weights) != l.In*l.Out || len(l.Bias) != l.Out:
			return fmt.Errorf("layer %d of the %s maps %d numbers to %d, with %d weights and %d biases",
				i, name, l.In, l.Out, len(l.Weights), len(l.Bias))
		case i > 0 && l.In != layers[i-1].Out:
			return fmt.Errorf("layer %d of the %s takes %d numbers, and the one before gives %d", i, name, l.In, layers[i-1].Out)
		case *parameters > MaxParameters:
			return ErrTooLarge
		case !finite(l.Weights) || !finite(l.Bias):
			return fmt.Errorf("layer %d of the %s holds NaN or an infinity", i, name)
		}
	}
	if n == nil {
		return nil
	}
	// Before a latent, the normaliser covers only the observation.
	if size := len(n.Mean); size < 1 || size > layers[0].In || len(n.Std) != size ||
		!finite(n.Mean) || !finite(n.Std) || slices.Min(n.Std) <= 0 || !(n.Clip >= 0) {
		return fmt.Errorf("the %s's normaliser needs a finite mean for each observation, as many positive deviations, and a clip of 0 or more", name)
	}
	return nil
}

func finite(values []float32) bool {
	return !slices.ContainsFunc(values, func(x float32) bool { return !(math.Abs(float64(x)) <= math.MaxFloat32) })
}
