package token

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestACodeExpiresAndCanBeRevoked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		prompt, late, revoked := NewCode(), NewCode(), NewCode()
		revoked.Revoke()
		time.Sleep(codeLasts - time.Second)
		if !prompt.Redeem(prompt.Text) || revoked.Redeem(revoked.Text) {
			t.Error("a good code failed, or a revoked one worked")
		}
		time.Sleep(time.Second)
		if late.Redeem(late.Text) {
			t.Error("a code worked after its minute")
		}
	})
}
