<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:import href="no-template.xsl"/>
  <xsl:include href="no-variable.xsl"/>
  <xsl:param name="rate"/>
</xsl:stylesheet>
