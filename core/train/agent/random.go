package agent

import "github.com/rollscope/rollscope/core/policy"

// attachRandom makes b a baseline, which takes any action alike and learns nothing. Its network only gives its policy a shape.
func attachRandom(b *Body) {
	newOnPolicy(b)
	b.actor, b.head = b.agent.network("policy", b.agent.settings.Actor, actionEnds(0)), policy.Uniform
	b.train, b.report = func() {}, func(*Status) {}
}
