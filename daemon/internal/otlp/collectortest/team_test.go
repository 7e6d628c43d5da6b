package collectortest

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/open-telemetry/opentelemetry-collector-contrib/extension/bearertokenauthextension"
	"github.com/open-telemetry/opentelemetry-collector-contrib/extension/storage/filestorage"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/confmap"
	"go.opentelemetry.io/collector/confmap/provider/envprovider"
	"go.opentelemetry.io/collector/confmap/provider/fileprovider"
	"go.opentelemetry.io/collector/exporter/otlphttpexporter"
	"go.opentelemetry.io/collector/otelcol"
	"go.opentelemetry.io/collector/receiver/otlpreceiver"
	"go.opentelemetry.io/collector/service/telemetry/otelconftelemetry"
)

func factories() (f otelcol.Factories, _ error) {
	f.Telemetry = otelconftelemetry.NewFactory()
	f.Receivers, _ = otelcol.MakeFactoryMap(otlpreceiver.NewFactory())
	f.Exporters, _ = otelcol.MakeFactoryMap(otlphttpexporter.NewFactory())
	f.Extensions, _ = otelcol.MakeFactoryMap(bearertokenauthextension.NewFactory(), filestorage.NewFactory())
	return f, nil
}

// collector runs a whole Collector on the documented configuration.
func (m *machine) collector() (stop func()) {
	collector, err := otelcol.NewCollector(otelcol.CollectorSettings{
		Factories: factories, BuildInfo: component.NewDefaultBuildInfo(),
		ConfigProviderSettings: otelcol.ConfigProviderSettings{ResolverSettings: confmap.ResolverSettings{
			URIs:              []string{"file:../../../../docs/collector.yaml"},
			ProviderFactories: []confmap.ProviderFactory{fileprovider.NewFactory(), envprovider.NewFactory()},
		}},
	})
	m.must(err)
	ended := make(chan error, 1)
	go func() { ended <- collector.Run(m.Context()) }()
	m.eventually("the Collector runs", func() bool {
		if len(ended) > 0 {
			m.Fatal(<-ended)
		}
		return collector.GetState() == otelcol.StateRunning
	})
	return func() {
		collector.Shutdown()
		m.must(<-ended)
	}
}

// certificate writes a certificate for 127.0.0.1, and its key.
func (m *machine) certificate() (cert, key string) {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	private, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	m.must(err)
	cert, key = filepath.Join(m.TempDir(), "cert.pem"), filepath.Join(m.TempDir(), "key.pem")
	m.must(os.WriteFile(cert, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	m.must(os.WriteFile(key, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}), 0o600))
	return cert, key
}

func TestDocumentedConfigurationWorks(t *testing.T) {
	backend := newMachine(t).receiver()
	m, listen := backend.machine, backend.freeAddress()
	cert, key := m.certificate()
	for name, value := range map[string]string{
		"TEAM_TOKEN": "open-sesame", "QUEUE_DIR": t.TempDir(), "LISTEN": listen, "TLS_CERT": cert, "TLS_KEY": key, "BACKEND": backend.url(),
	} {
		t.Setenv(name, value)
	}
	m.env = []string{"OTEL_EXPORTER_OTLP_CERTIFICATE=" + cert}
	m.work(1, 10)
	stop := m.collector()
	if out, _ := m.command("export", "--all", "--endpoint", "https://"+listen).CombinedOutput(); !strings.Contains(string(out), "401") {
		t.Errorf("without the token: %s", out)
	}

	// The spans outlast an outage of the backend and a restart of the Collector.
	backend.stop()
	m.configure(fmt.Sprintf("[otlp]\nendpoint = %q\nheaders = { Authorization = \"Bearer open-sesame\" }\n", "https://"+listen))
	m.run("export", "--all", "--send")
	stop()
	backend.start()
	defer m.collector()()
	backend.awaitAll()
}
