package slmlab

const lastReturns = "The mean return over the last 100 rows: where training ended."

var strengthHelp = map[string]string{
	"frame":               "How many frames the sessions ran for.",
	"final_return_ma":     lastReturns,
	"total_reward_ma":     lastReturns,
	"strength":            "The mean return above a random policy's, over the whole run. Learning early raises it.",
	"max_strength":        "The return above a random policy's, at the best moment.",
	"final_strength":      "The return above a random policy's, at the last moment.",
	"sample_efficiency":   "The mean of 1 / frames, weighted by strength. Higher means that strength came after fewer frames.",
	"training_efficiency": "The mean of 1 / optimiser steps, weighted by strength. Higher means that strength came after fewer updates.",
	"stability":           "1 minus the share of strength that is lost in drops. It is 1 if the return never falls, and has no lower bound.",
	"consistency":         "1 minus twice the sessions' deviation over their mean strength. It is 1 if they agree.",
}

var fitnessHelp = map[string]string{
	"strength":    "How near the best mean of 100 episodes came to solving the environment: 0 is random and 1 is solved.",
	"speed":       "How soon strength came, where 1 is the environment's standard number of steps.",
	"stability":   "The share of episodes at which strength did not drop.",
	"consistency": "The share of the trial's sessions that are not outliers.",
	"fitness":     "The other metrics combined into one, by which trials are ranked.",
}

// Explain says in a sentence or two what one of the generation's metrics means.
func (g Generation) Explain(metric string) string {
	if g.UsesFitness() {
		return fitnessHelp[metric]
	}
	return strengthHelp[metric]
}
