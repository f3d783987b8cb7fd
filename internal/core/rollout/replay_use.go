package rollout

import "github.com/rollscope/rollscope/internal/core/snapshot"

// Use starts the episode again under another policy with the same network and task, without compiling again.
func (s *Simulation) Use(policy *snapshot.Policy) error {
	if err := s.evaluator.Use(policy); err != nil {
		return err
	}
	return s.Reset()
}
