// Command racy has a data race.
package main

import "time"

func main() {
	count := 0
	for range 2 {
		go func() {
			for {
				count++
				time.Sleep(time.Millisecond)
			}
		}()
	}
	time.Sleep(time.Minute)
}
