//! TLS to an endpoint, trusting the certificates that the system trusts.

use std::io;

use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;

/// What to do about a certificate that is not trusted.
pub const ADVICE: &str = if cfg!(any(windows, target_os = "macos")) {
    "check the address, or add its certificate's issuer to those that the system trusts"
} else {
    "check the address, or name its certificate's issuer in SSL_CERT_FILE"
};

/// Shakes hands with the system's own TLS.
#[cfg(any(windows, target_os = "macos"))]
pub async fn connect(host: &str, stream: TcpStream) -> io::Result<impl AsyncRead + AsyncWrite + Unpin + Send + use<>> {
    let connector = tokio_native_tls::native_tls::TlsConnector::new().map_err(io::Error::other)?;
    tokio_native_tls::TlsConnector::from(connector).connect(host, stream).await.map_err(io::Error::other)
}

/// Shakes hands with rustls. Mozilla's roots are trusted too, since many containers have none.
#[cfg(not(any(windows, target_os = "macos")))]
pub async fn connect(host: &str, stream: TcpStream) -> io::Result<impl AsyncRead + AsyncWrite + Unpin + Send + use<>> {
    use std::sync::{Arc, LazyLock};

    static CONFIG: LazyLock<Result<Arc<rustls::ClientConfig>, rustls::Error>> = LazyLock::new(|| {
        let mut roots = rustls::RootCertStore { roots: webpki_roots::TLS_SERVER_ROOTS.to_vec() };
        roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
        // Named, because a program that embeds us may bring a second provider.
        let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
        let builder = rustls::ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
        Ok(Arc::new(builder.with_root_certificates(roots).with_no_client_auth()))
    });
    let name = rustls::pki_types::ServerName::try_from(host.to_owned()).map_err(io::Error::other)?;
    tokio_rustls::TlsConnector::from(CONFIG.clone().map_err(io::Error::other)?).connect(name, stream).await
}
