package protocol

import (
	"context"
	"errors"
	"fmt"

	"github.com/rollscope/rollscope/core/mimic"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
)

func init() {
	handlers["motion_file"] = (*Conn).motionFile
}

// A motionFileRequest has a task as its data, and asks for one of its clips. With Episode it has a policy, perhaps with a task, and
// asks for the episode in which that follows the clip.
type motionFileRequest struct {
	withTask
	Clip    int  `json:"clip"`
	Episode bool `json:"episode"`
	BVH     bool `json:"bvh"` // or else a trajectory
}

// motionFile answers with the file as its data.
func (c *Conn) motionFile(ctx context.Context, r *request) (reply, error) {
	var ask motionFileRequest
	if err := r.Decode(&ask); err != nil {
		return reply{}, err
	}
	actor, task, err := ask.read(r.Data)
	switch {
	case err != nil:
		return reply{}, err
	case task == nil || ask.Clip < 0 || ask.Clip >= len(task.Clips):
		return reply{}, fmt.Errorf("there is no clip %d", ask.Clip)
	case ask.Episode && c.host.Backend == nil:
		return reply{}, errors.New("no episode is played here: the page does that in the browser")
	}
	clip := task.Clips[ask.Clip]
	if ask.Episode {
		if clip, err = rollout.Follow(ctx, c.host.Backend, actor, clip, 0); err != nil {
			return reply{}, err
		}
	}
	if ask.BVH {
		return reply{struct{}{}, clip.BVH(task.Character)}, nil
	}
	return reply{struct{}{}, clip.NPY()}, nil
}

func (ask motionFileRequest) read(data []byte) (actor *policy.Policy, task *policy.Task, err error) {
	if !ask.Episode {
		assets, err := policy.DecodeAssets(data)
		return nil, assets.Task, err
	}
	if actor, err = ask.policy(data); err != nil {
		return nil, nil, err
	}
	task, err = mimic.TaskOf(actor)
	return actor, task, err
}
