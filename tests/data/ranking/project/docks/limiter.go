package docks

// TokenBucket limits the rate of requests from one client.
type TokenBucket struct {
	tokens, capacity, perSecond float64
}

func NewTokenBucket(capacity, perSecond float64) *TokenBucket {
	return &TokenBucket{capacity, capacity, perSecond}
}

func (b *TokenBucket) Refill(seconds float64) {
	b.tokens = min(b.capacity, b.tokens+seconds*b.perSecond)
}

func (b *TokenBucket) Allow() bool {
	if b.tokens < 1 {
		return false
	}
	b.tokens--
	return true
}
