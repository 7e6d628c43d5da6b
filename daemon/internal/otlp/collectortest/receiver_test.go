package collectortest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"net/http"
	"testing"

	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/confmap"
	"go.opentelemetry.io/collector/consumer/consumertest"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/receiver/otlpreceiver"
	"go.opentelemetry.io/collector/receiver/receivertest"
)

// A receiver is the Collector's otlpreceiver, and all that it has taken in.
type receiver struct {
	*machine
	address string
	sink    consumertest.TracesSink
	stop    func()
}

func (m *machine) freeAddress() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	m.must(err)
	defer listener.Close()
	return listener.Addr().String()
}

func (m *machine) receiver() *receiver {
	r := &receiver{machine: m, address: m.freeAddress()}
	r.start()
	m.Cleanup(func() { r.stop() })
	return r
}

func (r *receiver) url() string { return "http://" + r.address }

func (r *receiver) start() {
	factory := otlpreceiver.NewFactory()
	config := factory.CreateDefaultConfig()
	r.must(confmap.NewFromStringMap(map[string]any{"protocols::http::endpoint": r.address}).Unmarshal(config))
	running, err := factory.CreateTraces(r.Context(), receivertest.NewNopSettings(factory.Type()), config, &r.sink)
	r.must(err)
	r.must(running.Start(r.Context(), componenttest.NewNopHost()))
	r.stop = func() { r.must(running.Shutdown(context.Background())) }
}

func (r *receiver) held() map[span]bool {
	all := map[span]bool{}
	for _, traces := range r.sink.AllTraces() {
		for _, resource := range traces.ResourceSpans().All() {
			for _, scope := range resource.ScopeSpans().All() {
				for _, s := range scope.Spans().All() {
					all[span{s.TraceID().String(), s.SpanID().String(), s.ParentSpanID().String(), s.Name(), s.EndTimestamp().AsTime().UnixMilli()}] = true
				}
			}
		}
	}
	return all
}

// awaitAll waits until the receiver holds every stored span in its last form.
func (r *receiver) awaitAll() {
	r.Helper()
	stored := r.spans()
	r.eventually("the receiver holds every span", func() bool {
		missing, held := maps.Clone(stored), r.held()
		maps.DeleteFunc(missing, func(s span, _ bool) bool { return held[s] })
		return len(missing) == 0
	})
}

func (r *receiver) mentions(text string) bool {
	for _, traces := range r.sink.AllTraces() {
		if encoded, _ := (&ptrace.JSONMarshaler{}).MarshalTraces(traces); bytes.Contains(encoded, []byte(text)) {
			return true
		}
	}
	return false
}

func TestReceiverAcceptsTheExport(t *testing.T) {
	for name, send := range map[string]func(*receiver){
		"protobuf": func(r *receiver) { r.run("export", "--all", "--endpoint", r.url()) },
		"gzipped JSON": func(r *receiver) {
			r.env = []string{"OTEL_EXPORTER_OTLP_PROTOCOL=http/json", "OTEL_EXPORTER_OTLP_COMPRESSION=gzip", "OTEL_EXPORTER_OTLP_ENDPOINT=" + r.url()}
			r.run("export", "--all", "--send")
		},
		"printed lines": func(r *receiver) {
			for line := range bytes.Lines(r.run("export", "--all", "--format", "otlp", "--redact")) {
				response, err := http.Post(r.url()+"/v1/traces", "application/json", bytes.NewReader(line))
				r.must(err)
				r.must(response.Body.Close())
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newMachine(t).receiver()
			r.work(1, 200)
			r.work(2, 1)
			send(r)
			if stored := r.spans(); !maps.Equal(r.held(), stored) || r.sink.SpanCount() != len(stored) {
				t.Errorf("the receiver has %d spans, which are not the %d stored", r.sink.SpanCount(), len(stored))
			}
			if r.mentions("hunter2") || !r.mentions("deploy 201 with password=") || !r.mentions("host.name") {
				t.Error("want the prompts, masked, and host.name")
			}
		})
	}
}

func TestOutageLosesNothing(t *testing.T) {
	r := newMachine(t).receiver()
	r.configure(fmt.Sprintf("[otlp]\nendpoint = %q\nquiet_after = \"2s\"\n", r.url()))
	r.work(1, 50)
	kill := r.daemon()
	r.eventually("spans arrive", func() bool { return r.sink.SpanCount() > 0 })

	outage := func(session int) {
		r.stop()
		r.work(1, 20)
		r.work(session, 300)
		r.eventually("status shows the outage", func() bool {
			var status struct{ OTLP struct{ Error string } }
			r.must(json.Unmarshal(r.run("status", "--json"), &status))
			return status.OTLP.Error != ""
		})
	}
	outage(2)
	r.start()
	r.awaitAll()

	outage(3)
	kill()
	r.work(2, 5)
	r.start()
	r.daemon()
	r.awaitAll()
	if r.mentions("hunter2") {
		t.Error("a secret was sent")
	}
}
