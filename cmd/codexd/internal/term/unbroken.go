package term

// SayUnbroken is like [Notices.Say] for a command that may be pasted, which is
// never wrapped.
func (n *Notices) SayUnbroken(line string) { n.say(Plain, Line(line)) }
